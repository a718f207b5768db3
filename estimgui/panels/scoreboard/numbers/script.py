"""The error scores as a script."""

from estimgui.model.sample import Sample
from estimgui.panels.scoreboard.numbers.model import NumbersResult, NumbersSettings
from estimgui.scripts.script import Script


def write(script: Script, settings: NumbersSettings, sample: Sample, _: NumbersResult) -> None:
    given = "x" if settings.is_fitted else "predicted"
    script.data({"actual": sample["actual"], given: sample["predicted"]})
    script.settings("The name of the actual values.", actual_name=sample.name("actual"))
    if settings.is_fitted:
        script.step(
            "Predict with the least-squares line. If x is constant, the line is flat.",
            """
            centred = x - np.mean(x)
            products = np.sum(centred * (actual - np.mean(actual)))
            slope = products / np.sum(centred**2) if np.ptp(x) > 0 else 0
            predicted = np.mean(actual) + slope * centred
            """,
            """
            centred <- x - mean(x)
            products <- sum(centred * (actual - mean(actual)))
            slope <- if (max(x) > min(x)) products / sum(centred^2) else 0
            predicted <- mean(actual) + slope * centred
            """,
        )
    script.step(
        "The mean absolute error, the mean squared error and its square root.",
        """
        n = len(actual)
        errors = actual - predicted
        mae = np.mean(np.abs(errors))
        mse = np.mean(errors**2)
        rmse = np.sqrt(mse)
        """,
        """
        n <- length(actual)
        errors <- actual - predicted
        mae <- mean(abs(errors))
        mse <- mean(errors^2)
        rmse <- sqrt(mse)
        """,
    )
    if script.defines("r2"):
        script.step(
            "R squared compares the predictions with always predicting the mean.",
            "r2 = 1 - mse / np.mean((actual - np.mean(actual))**2)",
            "r2 <- 1 - mse / mean((actual - mean(actual))^2)",
        )
    script.report("n mae mse rmse r2")
    script.plot(
        """
        row = np.arange(1, n + 1)
        plt.vlines(row, predicted, actual, color="grey")
        plt.scatter(row, actual, label="Actual")
        plt.scatter(row, predicted, marker="+", label="Predicted")
        plt.gca().set(xlabel="Row", ylabel=actual_name)
        plt.legend()
        """,
        """
        plot(actual, xlab = "Row", ylab = actual_name, ylim = range(actual, predicted))
        segments(1:n, predicted, 1:n, actual, col = "grey")
        points(predicted, pch = 3, col = "red")
        """,
    )
