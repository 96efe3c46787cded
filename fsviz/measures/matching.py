"""The credit that two lists earn for features that are similar but not the same."""

from enum import IntEnum

import numpy as np

from fsviz.data import Array, Floats, Ints
from fsviz.measures.lists import Lists
from fsviz.measures.similarity import Similarity
from fsviz.numerics.compiled import kernel, unsigned


class Credit(IntEnum):
    COUNT = 0
    MEAN = 1
    GREEDY = 2
    MATCHING = 3
    YU = 4
    ZUCKNICK = 5
    TOTAL = 6  # of the similarity between all features of one list and all of the other


def credits(
    credit: Credit, similarity: Similarity, lists: Lists, first: Ints, second: Ints
) -> tuple[Floats, Floats]:
    """Each pair's overlap and its credit. Pairs with the same first list should be adjacent."""
    s, shared, extra = similarity, np.zeros(len(first)), np.zeros(len(first))
    first, second = np.array(first), np.array(second)  # contiguous, so that one compilation serves
    if credit == Credit.MATCHING and s.on_axis:
        _sweep(*lists, first, second, s.stop, shared, extra)
        return shared, extra
    reach = np.append(s.stop - s.start, 0)[lists.places].sum(axis=1).max()
    graph = (s.start, s.stop, s.neighbours, s.strengths)
    _by_links(credit, lists.places, lists.sizes, first, second, *graph, int(reach), shared, extra)
    return shared, extra


@kernel
def _sweep(
    places: Array, sizes: Ints, first: Ints, second: Ints, stop: Ints, shared: Floats, extra: Floats
) -> None:
    """On a line, pairing off from one end gives a largest matching. No branch needs a guess."""
    in_a, in_b = np.zeros(len(stop), np.intp), np.zeros(len(stop), np.intp)
    only_a, only_b = np.empty(places.shape[1], np.intp), np.empty(places.shape[1], np.intp)
    stop_a, stop_b = np.empty(places.shape[1], np.intp), np.empty(places.shape[1], np.intp)
    for pair in range(len(first)):
        a, b = first[pair], second[pair]
        if pair == 0 or a != first[pair - 1]:
            for i in range(sizes[a]):
                in_a[places[a, i]] = a + 1
        m = n = 0
        for j in range(sizes[b]):
            y = places[b, j]
            in_b[y] = b + 1
            only_b[unsigned(n)], stop_b[unsigned(n)] = y, stop[y]
            n += in_a[y] != a + 1
        for i in range(sizes[a]):
            x = places[a, i]
            only_a[unsigned(m)], stop_a[unsigned(m)] = x, stop[x]
            m += in_b[x] != b + 1
        i = j = matched = 0
        while i < m and j < n:
            a_in_reach = only_a[unsigned(i)] < stop_b[unsigned(j)]
            b_in_reach = only_b[unsigned(j)] < stop_a[unsigned(i)]
            matched += a_in_reach & b_in_reach
            i += a_in_reach
            j += b_in_reach
        shared[pair], extra[pair] = sizes[a] - m, matched


@kernel
def _by_links(
    credit: Credit,
    places: Array,
    sizes: Ints,
    first: Ints,
    second: Ints,
    start: Ints,
    stop: Ints,
    neighbours: Array,
    strengths: Floats,
    reach: int,
    shared: Floats,
    extra: Floats,
) -> None:
    """Index a first list's links by their far end, so that a pair visits its own links alone."""
    p, width = len(start), places.shape[1]
    head, in_a, in_b = np.zeros(p, np.intp), np.zeros(p, np.intp), np.zeros(p, np.intp)
    near, xs, ys = np.zeros(reach, np.intp), np.zeros(reach, np.intp), np.zeros(reach, np.intp)
    strength, weights, rows = np.zeros(reach), np.zeros(reach), np.zeros(width + 1, np.intp)
    tail = np.zeros(p, np.intp)
    for pair in range(len(first)):
        a, b = first[pair], second[pair]
        own = places[a, : sizes[a]]
        if pair == 0 or a != first[pair - 1]:
            tail[:] = 0
            for x in own:
                in_a[x] = a + 1
                for link in range(start[x], stop[x]):
                    tail[neighbours[link]] += 1
            used = 0
            for y in range(p):
                head[y], tail[y], used = used, used, used + tail[y]
            for i, x in enumerate(own):
                for link in range(start[x], stop[x]):
                    y = neighbours[link]
                    near[tail[y]], strength[tail[y]] = i, strengths[link]
                    tail[y] += 1
        for j in range(sizes[b]):
            in_b[places[b, j]] = b + 1
        count, total = 0, 0.0
        for j in range(sizes[b]):
            y = places[b, j]
            only_b = in_a[y] != a + 1
            shared[pair] += not only_b
            if credit == Credit.TOTAL:
                for link in range(head[y], tail[y]):
                    total += strength[link]
            elif credit == Credit.ZUCKNICK:
                for link in range(head[y], tail[y]):
                    only_a = in_b[own[near[link]]] != b + 1
                    total += strength[link] * (only_b / sizes[b] + only_a / sizes[a])
            elif only_b:
                for link in range(head[y], tail[y]):
                    xs[count], ys[count], weights[count] = near[link], j, strength[link]
                    count += in_b[own[near[link]]] != b + 1
            rows[j + 1] = count
        if count == 0:
            extra[pair] = total
        elif credit == Credit.MATCHING:
            extra[pair] = _largest_matching(xs, rows[: sizes[b] + 1], width)
        elif credit == Credit.GREEDY:
            extra[pair] = _greedy_matching(xs, ys, weights[:count], width)
        else:
            left = _covered(xs, weights[:count], width, credit == Credit.MEAN)
            right = _covered(ys, weights[:count], width, credit == Credit.MEAN)
            extra[pair] = (left + right) / 2 if credit == Credit.YU else min(left, right)


@kernel
def _covered(ends: Ints, weights: Floats, width: int, weighted: bool) -> float:
    """How many features have a link, each counting 1 or the mean strength of its links."""
    links, strength, covered = np.zeros(width), np.zeros(width), 0.0
    for link in range(len(weights)):
        links[ends[link]] += 1
        strength[ends[link]] += weights[link] if weighted else 1.0
    for end in range(width):
        covered += strength[end] / max(links[end], 1.0)
    return covered


@kernel
def _greedy_matching(xs: Ints, ys: Ints, weights: Floats, width: int) -> int:
    """Strongest link first, and the earlier of equals.

    A link that is the best of both its ends is sure to be taken, so rounds replace a sort.
    """
    best_x, best_y = np.zeros(width, np.intp), np.zeros(width, np.intp)
    free_x, free_y = np.ones(width), np.ones(width)
    count, matched = len(weights), 0
    while count:
        best_x[:] = -1
        best_y[:] = -1
        for link in range(count):
            x, y = xs[link], ys[link]
            if best_x[x] < 0 or weights[link] > weights[best_x[x]]:
                best_x[x] = link
            if best_y[y] < 0 or weights[link] > weights[best_y[y]]:
                best_y[y] = link
        for best in best_x:
            if best >= 0 and best_y[ys[best]] == best:
                free_x[xs[best]] = free_y[ys[best]] = 0
                matched += 1
        kept = 0
        for link in range(count):
            if free_x[xs[link]] and free_y[ys[link]]:
                xs[kept], ys[kept], weights[kept] = xs[link], ys[link], weights[link]
                kept += 1
        count = kept
    return matched


@kernel
def _largest_matching(xs: Ints, rows: Ints, width: int) -> int:
    """Augmenting paths, breadth first. The links of y are `xs[rows[y]:rows[y + 1]]`."""
    of_x, of_y, seen = np.zeros(width, np.intp), np.zeros(width, np.intp), np.zeros(width, np.intp)
    came_from, queue = np.zeros(width, np.intp), np.zeros(width + 1, np.intp)
    of_x[:] = -1
    of_y[:] = -1
    matched = 0
    for root in range(len(rows) - 1):
        queue[0], done, queued, free = root, 0, 1, -1
        while done < queued and free < 0:
            y = queue[done]
            done += 1
            for link in range(rows[y], rows[y + 1]):
                x = xs[link]
                # A dead end stays one until the matching grows.
                if seen[x] != matched + 1:
                    seen[x], came_from[x] = matched + 1, y
                    if of_x[x] < 0:
                        free = x
                        break
                    queue[queued] = of_x[x]
                    queued += 1
        matched += free >= 0
        while free >= 0:
            y = came_from[free]
            of_x[free] = y
            of_y[y], free = free, of_y[y]
    return matched
