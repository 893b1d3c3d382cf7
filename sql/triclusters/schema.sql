-- One row a tricluster. Figures count the observations that were not held out, except holdout_lift.
CREATE TABLE IF NOT EXISTS sqlmine.triclusters (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    description VARCHAR NOT NULL, -- The tricluster in words. It names the outcome only if that is supported.
    n_observations INTEGER NOT NULL, -- Its observations.
    n_variables INTEGER NOT NULL, -- Its variables.
    n_contexts INTEGER NOT NULL, -- Its contexts.
    significant BOOLEAN NOT NULL, -- Whether its coherence or its outcome is beyond what a search finds in noise.
    outcome VARCHAR, -- The outcome of highest lift among its observations, supported or not.
    outcome_supported BOOLEAN, -- Whether the outcome holds on observations whose outcomes the search never read.
    confidence DOUBLE, -- The share of its observations that have the outcome.
    lift DOUBLE, -- That share over the outcome's share of all. The search inflates it.
    standard_lift DOUBLE, -- The lift between its least (0) and greatest (1) possible value.
    holdout_lift DOUBLE, -- The lift among held-out observations; NULL if none matches, or none has the outcome.
    msr DOUBLE NOT NULL, -- The mean squared residual of the scaled values.
    quality DOUBLE NOT NULL, -- The measure that the option quality names.
    objective DOUBLE NOT NULL, -- The paper's objective, in the run's form. Lower is better.
    dpc DOUBLE NOT NULL, -- Its discriminative power component; 1 without a target.
    ssc DOUBLE NOT NULL, -- Its statistical significance component.
    log10_p DOUBLE NOT NULL, -- The paper's test, which noise passes too.
    coherence_log10_p DOUBLE NOT NULL, -- A bound on the chance of any box as coherent among unrelated series.
    outcome_log10_p DOUBLE, -- A bound on the chance of such an outcome in any candidate, were outcomes unrelated.
    pearson DOUBLE, -- The mean absolute correlation between its series.
    spearman DOUBLE, -- The same for ranks.
    match_limit DOUBLE NOT NULL -- A new observation matches if its score is at most this.
);

-- The observations, variables and contexts of each tricluster.
CREATE TABLE IF NOT EXISTS sqlmine.tricluster_members (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    axis VARCHAR NOT NULL, -- observation, variable or context.
    member VARCHAR NOT NULL, -- As text.
    place INTEGER NOT NULL -- Its order on the whole axis, from 0.
);

-- The course of each tricluster's variables over its contexts, in the source's units.
CREATE TABLE IF NOT EXISTS sqlmine.tricluster_profiles (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    variable VARCHAR NOT NULL, -- As text.
    context VARCHAR NOT NULL, -- As text.
    place INTEGER NOT NULL, -- The context's order among all contexts, from 0.
    mean DOUBLE, -- Over the tricluster's observations; NULL if all are missing.
    sd DOUBLE, -- Their standard deviation.
    expected DOUBLE NOT NULL, -- The additive pattern that new observations are matched to.
    unit DOUBLE NOT NULL -- What the variable was divided by in scaling.
);

-- How the outcomes are shared among each tricluster's observations.
CREATE TABLE IF NOT EXISTS sqlmine.tricluster_outcomes (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    outcome VARCHAR NOT NULL, -- As text.
    observations BIGINT NOT NULL, -- Those of the tricluster that have it.
    share DOUBLE NOT NULL, -- Their share of the tricluster.
    overall_share DOUBLE NOT NULL -- The outcome's share of all observations that were not held out.
);
