"""Small problems with answers in fractions. The li_hang ones are example and exercise 7.2 of
Li Hang's Statistical Learning Methods. w, b and the objective are unique; λ need not be."""

EXACT_CASES = {
    "unscaled": dict(
        X=[[0], [10000], [20000], [30000]],
        y=[-1, 1, -1, 1],
        C="1",
        w="1/15000",
        b="-1 -1",
        objective="1200000001/450000000",
    ),
    "huge_C": dict(
        X=[[0], [1], [2], [3]],
        y=[-1, 1, -1, 1],
        C="100000000",
        w="2/3",
        b="-1 -1",
        objective="2400000002/9",
    ),
    "far_from_origin": dict(
        X=[[100000], [100001]], y=[-1, 1], C="10", w="2", b="-200001 -200001", objective="2"
    ),
    "no_free_multiplier": dict(
        X=[[0], [1], [5]], y=[-1, 1, 1], C="1/10", w="1/10", b="1/2 9/10", objective="39/200"
    ),
    "one_point_both_labels": dict(
        X=[[-2], [0], [0], [2]], y=[-1, -1, 1, 1], C="1", w="1/2", b="0 0", objective="17/8"
    ),
    "only_one_point_both_labels": dict(
        X=[[3], [3]], y=[-1, 1], C="1", w="0", b="-1 1", objective="2"
    ),
    "repeated_rows": dict(
        X=[[0], [2], [2], [2]], y=[-1, 1, 1, 1], C="1", w="1", b="-1 -1", objective="1/2"
    ),
    "labels_0_1": dict(
        X=[[1], [2], [4], [5]], y=[-1, -1, 1, 1], C="1", w="1", b="-3 -3", objective="1/2"
    ),
    "huge_values": dict(
        X=[[-(2**70)], [2**70]], y=[-1, 1], C="1", w=f"1/{2**70}", b="0 0", objective=f"1/{2**141}"
    ),
    "pixels": dict(X=[[100], [200]], y=[-1, 1], C="1", w="1/50", b="-3 -3", objective="1/5000"),
    "zero_weight": dict(
        X=[[1], [0], [4], [6]],
        y=[-1, -1, 1, 1],
        C="1",
        weight=[0, 1, 1, 1],
        w="1/2",
        b="-1 -1",
        objective="1/8",
    ),
    "sparse_indices": dict(
        X=[[1, 0, 2], [0, 3, 1]],
        y=[-1, 1],
        C="1",
        w="-2/11 6/11 -2/11",
        b="-5/11 -5/11",
        objective="2/11",
    ),
    "singular_gram": dict(
        X=[[0, 0], [0, 1], [0, 2], [2, 0], [2, 1], [2, 2]],
        y=[-1, -1, -1, 1, 1, 1],
        C="10",
        w="1 0",
        b="-1 -1",
        objective="1/2",
    ),
    "hard_margin": dict(X=[[0], [1]], y=[-1, 1], C="inf", w="2", b="-1 -1", objective="2"),
    "li_hang_example_7_2": dict(
        X=[[3, 3], [4, 3], [1, 1]], y=[1, 1, -1], C="inf", w="1/2 1/2", b="-2 -2", objective="1/4"
    ),
    "li_hang_exercise_7_2": dict(
        X=[[1, 2], [2, 3], [3, 3], [2, 1], [3, 2]],
        y=[1, 1, 1, -1, -1],
        C="inf",
        w="-1 2",
        b="-2 -2",
        objective="5/2",
    ),
}
