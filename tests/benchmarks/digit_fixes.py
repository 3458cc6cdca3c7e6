import workbench


def measure():
    run = workbench.train("mnist")
    study = run.fix(minutes=5)
    final = run.project.run(study.best_run).finalize()
    steps = ", ".join(step.remedy.name for step in study.trail) or "no change"
    yield (
        "MNIST with dense layers: fixes, then the final test",
        "1.6% error",
        f"{1 - final.metrics.test.accuracy:.2%} ({steps}; {study.seconds:.0f} s)",
    )
