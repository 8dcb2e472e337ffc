"""Has LibreOffice write the files beside this one, from a simulated study. Needs `soffice`."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from openpyxl import Workbook

CASES = 150
CSV = "csv:Text - txt - csv (StarCalc):"  # then codes for the separator, quote and encoding
# Each file's filter, and the format of its scores.
FILES = {
    "study.xlsx": ("xlsx", "0.0%"),
    "study.csv": (CSV + "44,34,76", "0.000"),
    "german.csv": (CSV + "59,34,1", "[$-407]0.000"),
    "utf-16.txt": (CSV + "9,34,65535", "0.0%"),
}


def study(score_format):
    rng, book = np.random.default_rng(0), Workbook()
    sheet = book.active
    sheet.title = "Cases"
    sheet.append(["Screening study, simulated", "March"])
    sheet.append([])
    sheet.append(["Patient", "Confirmed diagnosis", "Old model", "New model", "Notes"])
    for patient in range(CASES):
        is_ill = rng.random() < 0.35
        logits = np.array([1.2, 2.6]) * (is_ill - 0.5) + rng.normal(size=2)
        scores = (1 / (1 + np.exp(-logits))).round(3).tolist()
        note = 'Zoë said "again",\nso we did' if patient % 40 == 3 else None
        sheet.append([1001 + patient, "ill" if is_ill else "well", *scores, note])
    last = sheet.max_row
    sheet.append(["Total", f"=COUNTA(B4:B{last})", f"=SUM(C4:C{last})", f"=SUM(D4:D{last})"])
    for row in sheet[f"C4:D{last + 1}"]:
        for cell in row:
            cell.number_format = score_format
    book.create_sheet("About").append(["The data are simulated."])
    return book


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        source, written = Path(folder, "source.xlsx"), Path(folder, "written")
        for name, (target, score_format) in FILES.items():
            study(score_format).save(source)
            profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
            options = ["--headless", "--convert-to", target, "--outdir", written]
            subprocess.run(["soffice", profile, *options, source], check=True)
            shutil.move(next(written.iterdir()), Path(__file__).with_name(name))
