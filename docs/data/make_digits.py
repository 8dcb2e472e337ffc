"""Writes digits.csv, the predictions behind the digits report.

The default solver stops early, so a few predictions change with the processor and the version of
scikit-learn. That is why they are stored. These come from scikit-learn 1.9.1.
"""

from pathlib import Path

import pandas as pd
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

X, y = load_digits(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=2)
predicted = LogisticRegression(max_iter=1000).fit(X_train, y_train).predict(X_test)
table = pd.DataFrame({"actual": y_test, "predicted": predicted})
table.to_csv(Path(__file__).with_name("digits.csv"), index=False)
