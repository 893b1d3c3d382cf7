"""The stages of a run."""

from sqlmine.core.columns import choose_columns
from sqlmine.core.entities import read_entities
from sqlmine.core.sources import open_source
from sqlmine.core.workspace import Workspace
from sqlmine.miners.pattern_pairs.options import PairOptions
from sqlmine.miners.pattern_pairs.setup import monotone_classes, read_target, require_search_memory


def mine(work: Workspace, options: PairOptions) -> None:
    """Find rules that predict a class: pairs of a short prime pattern and its more cautious spanned one."""
    from sqlmine.core.encoding import describe_conditions, encode_table
    from sqlmine.udfs.pattern_pairs.adapters import find_pairs

    source = open_source(work, options.source)
    entities = read_entities(work, source, options.id)
    classes = read_target(work, source, options)
    columns = encode_table(work, entities, choose_columns(work, source, [options.target]))
    require_search_memory(work, len(classes))
    work.search("search", find_pairs, rises_with=monotone_classes(source, columns, classes, options))
    work.stage("pairs")
    describe_conditions(work, work.define("merged_literals"))
    [(n_pairs, n_tested)] = work.fetch("totals")
    if not n_pairs and work.job.status == "complete":
        work.notes.append(
            "No pattern tells a class from the others within fuzziness, max_conditions and monotone."
        )
    elif n_pairs and not n_tested:
        work.notes.append(
            "The search was stopped before its cross-validation: probabilities are not calibrated."
        )
