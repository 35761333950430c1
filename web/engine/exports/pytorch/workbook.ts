// The Python that gives a sheet's cells as web/engine/readers/workbook does. pandas cannot, since
// it leaves out the formats that tell 20% from 0.2.

export const workbookReader = String.raw`def shown(cell):
    """A percentage or a zero-padded code as its cell shows it, and any other value as it is."""
    value, pattern = cell.value, cell.number_format
    if not is_number(value):
        return None if cell.data_type == "e" else value
    signs = re.sub(r'"[^"]*"|[\\_*].|\[[^[\]]*]', "", pattern).split(";")[0]
    if "%" in signs:
        return f"{100 * value:.12f}%"
    if isinstance(value, int) and value >= 0 and re.fullmatch("0{2,}", re.sub("[- ()]", "", signs)):
        *places, last = re.sub(r'["\\]', "", pattern.split(";")[0]).split("0")
        digits = str(value).zfill(len(places))
        extra = len(digits) - len(places) + 1
        return "".join(map("".join, zip(places, [digits[:extra], *digits[extra:]]))) + last
    return value


def read_workbook(path, sheet=None):
    """The rows below the first of an .xlsx file's sheet: the named one, or the fullest."""
    from openpyxl import load_workbook

    book = load_workbook(path, data_only=True)
    visible = [each for each in book if each.sheet_state == "visible"]

    def count_cells(each):
        return sum(value is not None for row in each.values for value in row)

    chosen = book[sheet] if sheet else max(visible, key=count_cells)
    grid = [[shown(cell) for cell in row] for row in chosen.iter_rows(min_row=1, min_col=1)]
    for merged in chosen.merged_cells.ranges:
        for row, column in merged.cells:
            grid[row - 1][column - 1] = grid[merged.min_row - 1][merged.min_col - 1]
    names, *rows = [row for row in grid if any(map(text_of, row))]
    return [dict(zip(map(text_of, names), row)) for row in rows]`;
