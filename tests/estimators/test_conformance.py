import pytest
from sklearn.utils import estimator_checks as checks

from parity.estimators import (
    IrlbaSVD,
    QuantedaTfidf,
    QuantedaVectorizer,
    RForestClassifier,
    RpartClassifier,
)

ON_MATRICES = [QuantedaTfidf(), IrlbaSVD(1), RpartClassifier(minsplit=2), RForestClassifier(11)]


@checks.parametrize_with_checks(ON_MATRICES)
def test_scikit_learn_accepts_the_estimator(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ON_MATRICES, ids=lambda estimator: type(estimator).__name__)
def test_feature_names_are_kept_and_checked(estimator):
    name = type(estimator).__name__
    checks.check_dataframe_column_names_consistency(name, estimator)
    if hasattr(estimator, "transform"):
        checks.check_transformer_get_feature_names_out(name, estimator)
        checks.check_transformer_get_feature_names_out_pandas(name, estimator)
        checks.check_get_feature_names_out_error(name, estimator)


# scikit-learn's other checks feed numbers, so it leaves them out for anything that takes texts.
@pytest.mark.parametrize(
    "check",
    [
        checks.check_estimator_cloneable,
        checks.check_estimator_repr,
        checks.check_valid_tag_types,
        checks.check_no_attributes_set_in_init,
        checks.check_parameters_default_constructible,
        checks.check_get_params_invariance,
        checks.check_set_params,
        checks.check_mixin_order,
        checks.check_get_feature_names_out_error,
    ],
)
def test_scikit_learn_accepts_the_vectorizer(check):
    check("QuantedaVectorizer", QuantedaVectorizer())
