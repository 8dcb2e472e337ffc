"""The name of each statistical method, and the counts at which one gives way to another."""

# A large-sample method needs this many cases of the rarer outcome, such as mistakes.
ENOUGH_OUTCOMES = 10
ENOUGH_FOR_A_CELL = 5  # of a table or of a ranking, or for one class of an average
ENOUGH_DISAGREEMENTS = 20
ENOUGH_FOR_AN_AREA = 30  # cases of the smaller class
ENOUGH_FOR_AN_EXTREME_AREA = 50  # close to 0 or 1, where a few cases make most of the variance
# Clusters are uneven if their effective number is below this share of their number.
EVEN_CLUSTERS = 0.75

WILSON = "Wilson"
MOVER = "MOVER"
LOG = "log method"
LOGIT = "logit interval"
GAMMA = "gamma intervals, allowing for an unseen case"
KNOWN = "taken as known"
DESIGN_EFFECT = " with a design effect"

DELTA = "delta method"
JACKKNIFE = "jackknife"
CLUSTER_JACKKNIFE = "cluster jackknife"
CLUSTERED_DELTA = "clustered delta method"
DELONG = "DeLong"
OBUCHOWSKI = "Obuchowski's clustered DeLong"
LOGIT_SCALE = ", on the logit scale"
BINOMIAL_AP = "Wilson on the effective number of positives"
NEWCOMBE_AUC = "Newcombe's score method"

MCNEMAR = "exact McNemar test"
FAY_LUMBARD = "Fay and Lumbard"
PERMUTATION = "paired permutation test, mid-p"
SIGN_TEST = "sign test"
STUDENT = " with Student's t"
LOG_SCALE = ", on the log scale"
NEWCOMBE = "Newcombe's method"
FISHER = "Fisher's exact test"
TEST_BASED = ", with a test-based limit"

# The safeguards are not published methods, so a result says when one has decided it.
LEAST_VARIANCE = ", with the least variance"
SMALL_CLASSES = ", widened for small classes"


def paired(method: str) -> str:
    """The test that uses this method's variance for a difference."""
    named = {DELONG: "DeLong's test", OBUCHOWSKI: "Obuchowski's clustered DeLong test"}
    return named.get(method, f"paired {method}")
