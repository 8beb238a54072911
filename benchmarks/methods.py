"""Every method on the latest reports of two collections, by `incidex evaluate --compare`."""

from typing import Any

from benchmarks.harness import Bench, print_table

# Each collection's label, language and pretrained model.
TASKS = {
    "msha": ("body_part", "en", "sentence-transformers/all-MiniLM-L6-v2"),
    "nl_dekamer": ("theme_main", "nl", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"),
}
LATEST = 6_000
FIGURES = ["right (macro F1)", "triplets", "CPU s"]


def compared(bench: Bench, name: str) -> Any:
    label, language, pretrained = TASKS[name]
    reports = bench.reports(name).drop_nulls(["text", label]).sort("date", maintain_order=True).tail(LATEST)
    with bench.site() as site:
        site.index(reports, "--date", "date", "--label", label, "--language", language)
        return site.run("evaluate", "--compare", *(["--pretrained", pretrained] * bench.slow_peers))


def print_comparisons(comparisons: dict[str, Any]) -> None:
    """In the order of the first collection's ranking."""
    rows: dict[tuple[str, str], list[object]] = {}
    for comparison in comparisons.values():
        for ranking in comparison["rankings"]:
            for it in ranking["results"]:
                name = f"**{it['method']}**" if it["in_use"] else it["method"]
                rows.setdefault((ranking["title"], name), []).extend(_figures(it))
    header = ["", "", *(f"{name}: {figure}" for name in comparisons for figure in FIGURES)]
    print_table("Methods, with the defaults in bold", header, [[*key, *cells] for key, cells in rows.items()])
    for name, it in comparisons.items():
        verdicts = " ".join(ranking["verdict"] for ranking in it["rankings"])
        print(f"\n{name}: {it['reports']:,} reports, commonest value {it['baseline']:.1%}. {verdicts}")


def _figures(result: dict[str, Any]) -> list[object]:
    triplets = "" if result["triplets"] is None else 100 * result["triplets"]
    return [f"{100 * result['accuracy']:.1f} ({100 * result['macro_f1']:.1f})", triplets, result["seconds"]]


def run(bench: Bench) -> None:
    print_comparisons({name: compared(bench, name) for name in TASKS})
