"""The paper's linear support vector machine, with calibrated probabilities."""

from votewise.models.classifiers._calibrated_svm import CalibratedSVM


def build() -> CalibratedSVM:
    return CalibratedSVM(C=0.1)
