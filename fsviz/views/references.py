"""The works that the methods paragraph cites, besides those of selectors, measures and models."""

MAPS = (
    "Guzmán-Martínez R, García-Olalla O, Alaiz-Rodríguez R (2011). Assessing and visualizing the "
    "stability of feature selectors: a case study with spectral data. World Academy of Science, "
    "Engineering and Technology. doi:10.5281/zenodo.1083751."
)
PRECISION = (
    "Nogueira S, Sechidis K, Brown G (2018). On the stability of feature selection algorithms. "
    "Journal of Machine Learning Research 18(174), 1–54."
)
MAX_T = (
    "Westfall PH, Young SS (1993). Resampling-Based Multiple Testing: Examples and Methods for "
    "p-Value Adjustment. Wiley, New York."
)
WELCH = (
    "Welch BL (1951). On the comparison of several mean values: an alternative approach. "
    "Biometrika 38, 330–336."
)
CORRECTION = (
    "Tsamardinos I, Greasidou E, Borboudakis G (2018). Bootstrapping the out-of-sample predictions "
    "for efficient and accurate cross-validation. Machine Learning 107, 1895–1922."
)
WILSON = (
    "Wilson EB (1927). Probable inference, the law of succession, and statistical inference. "
    "Journal of the American Statistical Association 22, 209–212."
)
PERMUTATION = (
    "Ojala M, Garriga GC (2010). Permutation tests for studying classifier performance. Journal "
    "of Machine Learning Research 11, 1833–1863."
)
KENNARD_STONE = (
    "Kennard RW, Stone LA (1969). Computer aided design of experiments. Technometrics 11, 137–148."
)
DEKKER = (
    "Dekker D, Krackhardt D, Snijders TAB (2007). Sensitivity of MRQAP tests to collinearity and "
    "autocorrelation conditions. Psychometrika 72, 563–581."
)
COMBINATION = (
    "Pesarin F, Salmaso L (2010). Permutation Tests for Complex Data: Theory, Applications and "
    "Software. Wiley, Chichester."
)
LINDA = (
    "Zhou H, He K, Chen J, Zhang X (2022). LinDA: linear models for differential abundance "
    "analysis of microbiome compositional data. Genome Biology 23, 95."
)
HOLM = (
    "Holm S (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal "
    "of Statistics 6, 65–70."
)
BACKWARD_IPLS = (
    "Leardi R, Nørgaard L (2004). Sequential application of backward interval partial least "
    "squares and genetic algorithms for the selection of relevant spectral regions. Journal of "
    "Chemometrics 18, 486–497."
)


FALSE_DISCOVERY = (
    "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and "
    "powerful approach to multiple testing. Journal of the Royal Statistical Society B 57, 289–300."
)
