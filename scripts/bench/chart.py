"""A bar chart as SVG."""

from xml.etree import ElementTree

WIDTH, ROW, TOP, LABELS, BARS = 640, 30, 48, 130, 440
COLOURS = {"puzzle": "#2f6fb3", "knight": "#c9671c"}


def bars(title: str, ratios: dict[str, float]) -> str:
    """One bar for each workload, on a linear scale from 0."""
    size = {"width": str(WIDTH), "height": str(TOP + ROW * len(ratios) + 10)}
    font = {"font-family": "sans-serif", "font-size": "14", "fill": "#222"}
    svg = ElementTree.Element("svg", {"xmlns": "http://www.w3.org/2000/svg", **size, **font})

    def add(tag: str, text: str | None = None, **attributes: str | int) -> None:
        named = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
        ElementTree.SubElement(svg, tag, named).text = text

    add("rect", width="100%", height="100%", fill="white")
    add("text", title, x=LABELS, y=28, font_size=16, font_weight="bold")
    for row, (name, ratio) in enumerate(ratios.items()):
        top, length = TOP + ROW * row, round(BARS * ratio / max(ratios.values()))
        add("text", name, x=LABELS - 10, y=top + 15, text_anchor="end")
        add("rect", x=LABELS, y=top, width=length, height=20, fill=COLOURS[name.split("-")[0]])
        add("text", f"{ratio:.{0 if ratio >= 20 else 1}f}×", x=LABELS + length + 8, y=top + 15)
    ElementTree.indent(svg)
    return ElementTree.tostring(svg, encoding="unicode") + "\n"
