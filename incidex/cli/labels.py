"""`incidex predict` and `incidex evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from incidex.cli.output import JsonOption, open_site, print_json, say, warn

if TYPE_CHECKING:
    from indexer.evaluation.evaluation import ColumnEvaluation
    from indexer.labels.explanation import Explanation

_CLASSES_SHOWN = 15
_FAINTEST_ALTERNATIVE = 0.01


def predict(
    text: Annotated[str, typer.Argument(help="The report's text.")],
    field: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A field that a label is also predicted from."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Predict the labels of a text, with alternatives and the words that led to them."""
    from indexer.labels.errors import LabelError
    from indexer.sources.settings import field_name

    given = [option.partition("=") for option in field or []]
    if not all(sign for _, sign, _ in given):
        raise typer.BadParameter("Write a field as NAME=VALUE.")
    labeller = open_site().live().model.labeller
    if not labeller.columns:
        advice = labeller.notes or ["Name a column with `incidex index --label COLUMN`."]
        raise LabelError(" ".join(["The model predicts no labels.", *advice]))
    fields = {field_name(name): value for name, _, value in given}
    inputs = {each.field for model in labeller.columns for each in model.inputs}
    if unused := sorted(fields.keys() - inputs):
        raise LabelError(
            f"No label is predicted from {unused[0]}. The inputs are: {', '.join(sorted(inputs)) or 'none'}."
        )
    if missing := sorted(inputs - fields.keys()):
        warn(f"For a surer prediction, also give --field for: {', '.join(missing)}.")
    explanations = labeller.explain(text, fields)
    if as_json:
        print_json(explanations)
    else:
        for column, explanation in explanations.items():
            _show_explanation(column, explanation)


def _show_explanation(column: str, explanation: "Explanation") -> None:
    others = [other for other in explanation.alternatives if other.confidence >= _FAINTEST_ALTERNATIVE]
    say(f"{column}: {explanation.label} ({explanation.confidence:.0%})")
    say(f"  Accepted  {'; '.join(explanation.accepted) or 'nothing is sure enough'}")
    if others:
        say(f"  Others    {'; '.join(f'{other.label} ({other.confidence:.0%})' for other in others)}")
    if explanation.words:
        say(f"  Because   {', '.join(reason.word for reason in explanation.words)}")


def evaluate(
    out: Annotated[Path, typer.Option(dir_okay=False, help="The HTML report.")] = Path("evaluation.html"),
    as_json: JsonOption = False,
) -> None:
    """Measure how well the labels are predicted on this site's later reports."""
    from indexer.evaluation import evaluation
    from indexer.evaluation.report import report_html
    from indexer.records import read_index
    from indexer.saved import replace_text
    from indexer.training import training_sample

    if not out.parent.is_dir():
        raise typer.BadParameter(f"There is no folder {out.parent}.", param_hint="--out")
    site = open_site()
    live = site.live()
    with site.progress.step("Learning from the earlier reports, and trying the later ones"):
        reports = read_index(live.engine, live.index, live.record.columns)
        sample = training_sample(reports, site.settings.most_training_reports)
        result = evaluation.evaluate(sample, site.settings.language, site.settings.labels)
    replace_text(out, report_html(result))
    if as_json:
        print_json(result)
    else:
        for column in result.columns:
            _show_evaluation(column)
        for note in result.notes:
            say(note)
    warn(f"The plots and every value's figures are in {out}.")


def _show_evaluation(it: "ColumnEvaluation") -> None:
    from indexer.evaluation.measures import percent

    precision = f", {percent(it.accepted_precision)} of them right" if it.accepted_coverage else ""
    say(f"{it.column}: learned from {it.earlier.reports:,} reports, tried on the next {it.later.reports:,}")
    say(f"  Right              {percent(it.accuracy)} (always {it.commonest}: {percent(it.baseline)})")
    say(f"  Accepted           {percent(it.accepted_coverage)} of reports{precision}")
    say(f"  Macro F1           {percent(it.macro_f1)}")
    say(f"  Calibration error  {percent(it.calibration_error)}")
    say(f"  {'reports':>7}{'precision':>11}{'recall':>8}")
    for row in it.classes[:_CLASSES_SHOWN]:
        say(f"  {row.later:>7,}{percent(row.precision):>11}{percent(row.recall):>8}  {row.label}")
    for note in it.notes:
        say(f"  {note}")
    say()
