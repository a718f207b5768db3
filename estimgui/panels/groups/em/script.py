"""EM for a normal mixture as a script."""

from estimgui.model.sample import Sample
from estimgui.panels.groups.em.model import EmResult
from estimgui.panels.groups.em.settings import EmSettings
from estimgui.scripts.script import Script

_USUAL_START = {
    "weights": ("np.ones(K)", "rep(1, K)"),
    "means": (
        "np.quantile(np.unique(x), (np.arange(K) + 0.5) / K)",
        "quantile(unique(x), (1:K - 0.5) / K)",
    ),
    "sds": ("np.full(K, np.std(x) / K)", "rep(sqrt(mean((x - mean(x))^2)) / K, K)"),
}


def write(script: Script, settings: EmSettings, sample: Sample, _: EmResult) -> None:
    script.require("means")
    script.data({"x": sample["x"]})
    script.settings(x_name=sample.name("x"), K=settings.components, steps=settings.steps)
    start = {
        key: script.literal(given)
        if (given := settings.values()[f"start_{key}"])
        else script.pick(*usual)
        for key, usual in _USUAL_START.items()
    }
    script.assign("Where the K components start.", **start)
    script.step(
        "The E step works out how probable each component is for each value. The M step fits each "
        "component with those probabilities as weights.",
        """
        def log_joint(x):
            return np.log(weights) + stats.norm.logpdf(x[:, None], means, sds)

        weights = weights / np.sum(weights)
        for step in range(steps):
            responsibilities = special.softmax(log_joint(x), axis=1)
            sizes = np.sum(responsibilities, axis=0)
            weights = sizes / len(x)
            means = x @ responsibilities / sizes
            sds = np.sqrt(np.sum(responsibilities * (x[:, None] - means)**2, axis=0) / sizes)
        loglik = np.sum(special.logsumexp(log_joint(x), axis=1))
        bic = (3 * K - 1) * np.log(len(x)) - 2 * loglik
        """,
        """
        log_joint <- function(x) {
            sapply(1:K, function(k) log(weights[k]) + dnorm(x, means[k], sds[k], log = TRUE))
        }
        log_row_sums <- function(logs) {
            top <- do.call(pmax, as.data.frame(logs))
            top + log(rowSums(exp(logs - top)))
        }
        weights <- weights / sum(weights)
        for (step in seq_len(steps)) {
            logs <- log_joint(x)
            responsibilities <- exp(logs - log_row_sums(logs))
            sizes <- colSums(responsibilities)
            weights <- sizes / length(x)
            means <- colSums(responsibilities * x) / sizes
            sds <- sqrt(colSums(responsibilities * outer(x, means, "-")^2) / sizes)
        }
        loglik <- sum(log_row_sums(log_joint(x)))
        bic <- (3 * K - 1) * log(length(x)) - 2 * loglik
        """,
    )
    script.assign(
        "Put the components in order of their means.",
        places=script.pick("np.argsort(means)", "order(means)"),
        **{key: f"{key}[places]" for key in _USUAL_START},
    )
    script.report("weights means sds loglik bic")
    script.plot(
        """
        grid = np.linspace(np.min(x), np.max(x), 300)
        plt.hist(x, bins=30, density=True, color="lightgrey")
        plt.plot(grid, np.exp(log_joint(grid)))
        plt.gca().set(xlabel=x_name, ylabel="Density")
        """,
        """
        grid <- seq(min(x), max(x), length.out = 300)
        hist(x, 30, freq = FALSE, xlab = x_name, main = "")
        matlines(grid, exp(log_joint(grid)), lty = 1)
        """,
    )
