"""What import-linter's contracts cannot say."""

from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_one_another_in_a_ring():
    """So each can be imported first. The layers keep a package's `__init__` from closing a ring with another's."""
    graph = grimp.build_graph("rules", "bot", exclude_type_checking_imports=True, cache_dir=None)
    order = TopologicalSorter({module: graph.find_modules_directly_imported_by(module) for module in graph.modules})
    assert "bot.app" in list(order.static_order())
