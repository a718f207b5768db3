"""The bootstrap as a script."""

from estimgui.formulas.expression import parse
from estimgui.formulas.vocabulary import Vocabulary
from estimgui.model.sample import Sample
from estimgui.panels.bootstrap.common.compute.bootstrap import BootstrapResult
from estimgui.panels.bootstrap.resample.model import ResampleSettings
from estimgui.scripts.script import Script
from estimgui.text.messages import InputError

_FORMULAS = {
    "mean": "mean(x)",
    "proportion": "mean(x)",
    "median": "median(x)",
    "sd": "sd(x)",
    "maximum": "max(x)",
    "quantile": "quantile(x, {0.quantile:.15f})",
    "quantile_ratio": "quantile(x, {0.quantile:.15f}) / quantile(x, {0.lower_quantile:.15f})",
    "correlation": "if(max(x) > min(x) and max(y) > min(y), cor(x, y), inf)",
    "slope": "if(max(x) > min(x), sum((x - mean(x)) * (y - mean(y))) / sum((x - mean(x))^2), inf)",
    "mean_difference": "mean(x) - mean(y)",
    "proportion_difference": "mean(x) - mean(y)",
    "median_difference": "median(x) - median(y)",
}


def _write_statistic(script: Script, settings: ResampleSettings, size: int) -> None:
    comment = "The statistic."
    if settings.statistic == "trimmed_mean":
        script.step(
            comment,
            f"def statistic(x):\n    return stats.trim_mean(x, {settings.trim + 1e-12:.12g})",
            f"statistic <- function(x) mean(x, trim = {settings.trim + 1e-12:.12g})",
        )
    elif settings.is_typed:
        names = settings.variables
        tree = parse(settings.formula, Vocabulary(samples=names, gives="statistic")).tree
        script.function(comment, "statistic", names, tree, names)
    else:
        names = ("x", "y")[:size]
        comment += " An infinite value marks it as undefined." * (settings.chosen.layout == "pairs")
        formula = _FORMULAS[settings.statistic].format(settings)
        script.function(comment, "statistic", names, formula, names)


def _write_resampling(script: Script, settings: ResampleSettings, names: list[str]) -> None:
    listed = ", ".join(names)
    if settings.chosen.layout == "pairs" and not settings.is_unpaired:
        comment = "A resample draws whole rows with replacement, so that they stay together."
        drawn = ", ".join(f"{name}[rows]" for name in names)
        python = f"rows = rng.integers(len({names[0]}), size=len({names[0]}))\n    return {drawn}"
        r = f"rows <- sample.int(length({names[0]}), replace = TRUE)\n    list({drawn})"
    else:
        comment = "A resample draws as many values as the sample has, with replacement."
        if settings.is_unpaired:
            comment = "This is a mistake: resampling the columns separately breaks the pairs."
        python = f"return [{', '.join(f'rng.choice({name}, len({name}))' for name in names)}]"
        r = f"list({', '.join(f'sample({name}, replace = TRUE)' for name in names)})"
    script.step(
        comment,
        f"def resample({listed}):\n    {python}",
        f"resample <- function({listed}) {{\n    {r}\n}}",
    )
    script.step(
        "The replicates are the statistics of the resamples. Undefined ones are left out.",
        f"""
        estimate = statistic({listed})
        samples = (resample({listed}) for _ in range(resamples))
        with np.errstate(all="ignore"):
            replicates = np.array([statistic(*each) for each in samples])
        replicates = replicates[np.isfinite(replicates)]
        """,
        f"""
        estimate <- statistic({listed})
        replicates <- replicate(resamples, do.call(statistic, resample({listed})))
        replicates <- replicates[is.finite(replicates)]
        """,
    )


def _write_bca(script: Script, settings: ResampleSettings, names: list[str]) -> None:
    is_paired = settings.chosen.layout != "groups"
    python, r = [], []
    for varied in [names] if is_paired else [[name] for name in names]:
        less = ", ".join(f"np.delete({n}, i)" if n in varied else n for n in names)
        python.append(f"influence([statistic({less}) for i in range(len({varied[0]}))])")
        less = ", ".join(f"{n}[-i]" if n in varied else n for n in names)
        r.append(f"influence(sapply(seq_along({varied[0]}), function(i) statistic({less})))")
    between = ",\n            "
    script.step(
        "BCa moves the quantiles to correct for bias and skewness. Its acceleration comes from the "
        "jackknife, which leaves out one observation at a time. Ties count half.",
        f"""
        def influence(values):
            return (np.mean(values) - np.array(values)) * (1 - 1 / len(values))

        u = np.concatenate([
            {between.join(python)}
        ])
        acceleration = np.sum(u**3) / (6 * np.sum(u**2)**1.5)
        tied = np.abs(replicates - estimate) <= 1e-9 * standard_error
        z0 = stats.norm.ppf(np.mean(np.where(tied, 0.5, replicates < estimate)))
        z = z0 + stats.norm.ppf(tails)
        bca_interval = np.quantile(replicates, stats.norm.cdf(z0 + z / (1 - acceleration * z)))
        """,
        f"""
        influence <- function(values) (mean(values) - values) * (1 - 1 / length(values))
        u <- c(
            {between.join(r)}
        )
        acceleration <- sum(u^3) / (6 * sum(u^2)^1.5)
        tied <- abs(replicates - estimate) <= 1e-9 * standard_error
        z0 <- qnorm(mean(ifelse(tied, 0.5, replicates < estimate)))
        z <- z0 + qnorm(tails)
        bca_interval <- quantile(replicates, pnorm(z0 + z / (1 - acceleration * z)))
        """,
    )


def _write_studentized(script: Script, settings: ResampleSettings, names: list[str]) -> None:
    if not settings.chosen.is_average:
        raise InputError(
            "A script has the studentized interval only for means and proportions; choose another "
            "interval."
        )
    term = "mean({0}) * (1 - mean({0})) / n({0})" if settings.chosen.binary else "var({0}) / n({0})"
    formula = f"sqrt({' + '.join(map(term.format, names))})"
    script.function("The standard error by formula.", "error", names, formula, names)
    listed = ", ".join(names)
    script.step(
        "The studentized interval uses the quantiles of each resample's t statistic.",
        f"""
        samples = (resample({listed}) for _ in range(resamples))
        with np.errstate(all="ignore"):
            t = np.array([(statistic(*each) - estimate) / error(*each) for each in samples])
        t = np.nan_to_num(t, posinf=1e100, neginf=-1e100)
        studentized_interval = estimate - error({listed}) * np.quantile(t, tails[::-1])
        """,
        f"""
        t <- replicate(resamples, {{
            each <- resample({listed})
            (do.call(statistic, each) - estimate) / do.call(error, each)
        }})
        t[is.nan(t)] <- 0
        studentized_interval <- estimate - error({listed}) * quantile(t, rev(tails))
        """,
    )


def write(script: Script, settings: ResampleSettings, _: Sample, result: BootstrapResult) -> None:
    data = result.found.data
    count = len(data.columns)
    names = ["x", "y"][:count] if count < 3 else [f"x{place + 1}" for place in range(count)]
    if data.groups:
        for name, column, which in zip(names, data.columns, ("first", "second"), strict=True):
            script.data({name: column}, f"The values of the {which} group.", which)
        script.settings("The groups' names.", groups=data.groups)
    else:
        script.data(dict(zip(names, data.columns, strict=True)))
    script.settings(columns=data.names, resamples=settings.resamples, level=settings.level)
    script.random_numbers(settings.seed)
    _write_statistic(script, settings, count)
    _write_resampling(script, settings, names)
    shown = "estimate"
    if script.defines("standard_error"):
        script.step(
            "The standard error is the SD of the replicates. The intervals come from them too.",
            """
            standard_error = np.std(replicates, ddof=1)
            bias = np.mean(replicates) - estimate
            tails = np.array([1 - level, 1 + level]) / 2
            percentile_interval = np.quantile(replicates, tails)
            basic_interval = 2 * estimate - percentile_interval[::-1]
            normal_interval = estimate + stats.norm.ppf(tails) * standard_error
            """,
            """
            standard_error <- sd(replicates)
            bias <- mean(replicates) - estimate
            tails <- c(1 - level, 1 + level) / 2
            percentile_interval <- quantile(replicates, tails)
            basic_interval <- 2 * estimate - rev(percentile_interval)
            normal_interval <- estimate + qnorm(tails) * standard_error
            """,
        )
        shown += " standard_error bias percentile_interval basic_interval normal_interval"
        further = {"bca": _write_bca, "studentized": _write_studentized}.get(settings.method)
        if further and script.defines(f"{settings.method}_interval"):
            further(script, settings, names)
            shown += f" {settings.method}_interval"
    script.report(shown)
    script.plot(
        f"""
        plt.hist(replicates, bins={settings.bins})
        plt.axvline(estimate, color="black")
        plt.gca().set(xlabel="Replicate", ylabel="Resamples", title=", ".join(columns))
        """,
        f"""
        hist(replicates, {settings.bins}, xlab = "Replicate", main = toString(columns))
        abline(v = estimate, lwd = 2)
        """,
    )
