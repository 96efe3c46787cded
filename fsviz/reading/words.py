"""What the words in a header suggest."""

import re
from functools import lru_cache

CLASS = "class classes label labels target y diagnosis outcome response klasse classe clase"
CLASS_HINT = (
    "group type category species origin variety cultivar condition treatment phenotype "
    "conditions treatments status disease genotype factor breed grade polymer material tissue "
    "country"
)
SUBJECT = "patient subject animal donor individual participant mouse cow"
SPECIMEN = f"{SUBJECT} specimen especimenid sample samples id sampleid"
REPEAT = "replicate replicates rep reps repeat repetition scan scans run measurement"
BOOKKEEPING = (
    f"{REPEAT} {SPECIMEN} idx index no nr number unnamed batch order injection plate well fold set "
    "split date time day timestamp operator file filename"
)
COVARIATE = "age sex gender bmi"
FEATURE = (
    "feature features gene genes probe probeset metabolite metabolites compound compounds protein "
    "proteins peptide variable variables attribute mirname mirna otu taxon symbol predictor term "
    "wavenumber wavenumbers wavelength wavelengths band peak mz shift"
)
RETENTION = "rt retention rétention retención retentionszeit"
FEATURE_NOTE = "rt retention mz mass length start end formula"
SUMMARY = "total sum mean average avg median sd std stdev consensus overall"

KINDS_OF_VALUE = "intensity area height count counts abundance ibaq lfq"

RUN = (
    "run runs fold repeat repetition replicate rep iteration iter bootstrap resample seed "
    "split cv trial"
)
SELECTOR = "selector method algorithm model ranker evaluator technique"
RANK = "rank ranks ranking position"
P_VALUE = "p pvalue pval pvalues padj fdr qvalue"
COEFFICIENT = "coef coefficient coefficients beta loading"
SCORE = f"score scores importance importances merit gain weight vip shap relevance {COEFFICIENT}"
SELECTED = "selected support chosen"


@lru_cache(4096)
def words_in(name: str) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.replace("m/z", "mz"))
    return tuple(re.findall(r"[^\W\d_]+", spaced.casefold()))


def says(name: str, vocabulary: str) -> bool:
    """Whether any word of the name is in the vocabulary."""
    return not set(words_in(name)).isdisjoint(vocabulary.split())


def says_only(name: str, vocabulary: str) -> bool:
    """Whether the name has words, all in the vocabulary, and no digits: ID1 is a gene."""
    words = set(words_in(name))
    plain = not re.search(r"\d", name.removesuffix(": 0"))
    return bool(words) and plain and words <= set(vocabulary.split())
