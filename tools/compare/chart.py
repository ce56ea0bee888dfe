"""A bar chart as SVG."""

from html import escape

ROW, LABELS, BARS, MARGIN = 26, 330, 380, 60


def bars(title: str, rows: list[tuple[str, float]]) -> str:
    width, height = LABELS + BARS + MARGIN, ROW * (len(rows) + 2)
    scale = BARS / max(value for _, value in rows)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="13">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        f'<text x="12" y="22" font-weight="bold">{escape(title)}</text>',
    ]
    for index, (label, value) in enumerate(rows):
        y, length = ROW * (index + 2), round(value * scale)
        lines += [
            f'<text x="{LABELS - 8}" y="{y}" text-anchor="end">{escape(label)}</text>',
            f'<rect x="{LABELS}" y="{y - 13}" width="{length}" height="17" fill="#2a6fb0"/>',
            f'<text x="{LABELS + length + 6}" y="{y}">{value:.{1 if value < 10 else 0}f}×</text>',
        ]
    return "\n".join([*lines, "</svg>\n"])
