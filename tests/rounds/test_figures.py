from annotator.rounds.figures import is_right
from annotator.tagsets.tree import Node, TagTree


def test_a_compound_is_not_scored_below_the_level_that_its_parts_reach():
    nodes = [Node(1, "RB"), Node(2, "RBW", parent_id=1, level=2), Node(3, "CC")]
    tree = TagTree([*nodes, Node(4, "RB_CC", parts=[1, 3])], ["Coarse", "Fine"], 2, "_")
    assert [is_right(tree, level, 4, 4) for level in (1, 2)] == [True, None]
