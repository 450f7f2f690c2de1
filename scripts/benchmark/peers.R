# Bootstraps AUROC, the Brier score and two C indices as an analyst would in R, and prints the seconds that 1,000 resamples would take.

suppressMessages({
  library(survival)
  library(riskRegression)
})

TIMED <- 10
cohort <- read.csv(commandArgs(trailingOnly = TRUE)[1])
set.seed(0)

seconds <- system.time(replicate(TIMED, {
  drawn <- cohort[sample(nrow(cohort), replace = TRUE), ]
  Score(list(drawn$risk), Surv(time, status) ~ 1, drawn, times = 5, se.fit = FALSE, null.model = FALSE)
  for (timewt in c("n", "n/G2")) concordance(Surv(time, status) ~ risk, drawn, reverse = TRUE, ymax = 5, timewt = timewt)
}))[["elapsed"]]
cat(seconds * 1000 / TIMED)
