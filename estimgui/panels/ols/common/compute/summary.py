"""The quantities and notices that every fitted model reports."""

from estimgui.stats.regression.least_squares import LinearFit
from estimgui.text.messages import Notice

HIGH_VIF = 10


def fit_quantities(fit: LinearFit) -> dict[str, object]:
    return {
        "n": len(fit.residuals),
        "terms": list(fit.design.terms),
        "coefficients": fit.coefficients,
        "standard_errors": fit.standard_errors,
        "r2": fit.r2,
        "sse": fit.sse,
        "residual_sd": fit.residual_sd,
    }


def collinearity_quantities(fit: LinearFit) -> dict[str, object]:
    return {"vif": fit.vif, "condition_xtx": fit.condition_xtx}


def fit_notices(fit: LinearFit, response: str) -> list[Notice]:
    """Why anything in `fit_quantities` is undefined."""
    notices = [fit.obstacle] if fit.obstacle else []
    if fit.r2 is None:
        text = f"R² is undefined: {response} does not vary, so there is nothing to explain."
        notices.append(Notice("constant_response", text))
    if not fit.obstacle and not fit.degrees_of_freedom:
        text = (
            "With as many coefficients as rows, the fit is always perfect. The noise SD and the "
            "standard errors are undefined; add rows."
        )
        notices.append(Notice("no_freedom", text))
    return notices


def undefined_vif_notices(fit: LinearFit) -> list[Notice]:
    """Why anything in `collinearity_quantities` is undefined when the coefficients are not."""
    notices = []
    if not fit.obstacle and fit.vif is None:
        text = "VIF is undefined: once centred, the columns are constant or exactly dependent."
        notices.append(Notice("no_vif", text))
    if not fit.obstacle and fit.condition_xtx is None:
        notices.append(Notice("huge_condition", "The condition number is too large to compute."))
    return notices


def collinearity_notices(fit: LinearFit) -> list[Notice]:
    # Powers of one column are always alike, and nobody reads their coefficients one at a time.
    if fit.obstacle or fit.vif is None or fit.design.degree > 1 or fit.vif.max() <= HIGH_VIF:
        return []
    names = [name for name, vif in zip(fit.design.names, fit.vif, strict=True) if vif > HIGH_VIF]
    listed = ", ".join(names[:6]) + (", …" if len(names) > 6 else "")
    text = f"These predictors are collinear, with a VIF above {HIGH_VIF}: {listed}."
    return [Notice("collinear", text)]
