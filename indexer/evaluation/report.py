"""An evaluation as one HTML file that loads nothing and runs nothing."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined

from indexer.evaluation.evaluation import Evaluation
from indexer.evaluation.measures import percent
from indexer.evaluation.plots import MOST_CLASSES_DRAWN, plots_of


def report_html(evaluation: Evaluation) -> str:
    loader = PackageLoader("indexer.evaluation", ".")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {"percent": percent, "count": "{:,}".format, "image": _data_address}
    return environment.get_template("report.html").render(
        evaluation=evaluation, plots_of=plots_of, most_drawn=MOST_CLASSES_DRAWN
    )


def _data_address(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + b64encode(svg).decode()
