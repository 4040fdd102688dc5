#include "core/training/rate_finder.h"

#include "core/training/learner.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pupil {
namespace {

constexpr int fewestSteps = 10;
constexpr int mostSteps = 10'000;

class SweepRecorder : public Callback {
public:
    SweepRecorder(Trainable& task, double headShare, Job& job, EventSink sink)
        : m_task(task), m_headShare(headShare), m_job(job), m_sink(std::move(sink)) {}

    Flow afterStep(const StepEvent& step) override {
        const std::optional<double> heldOut = m_task.heldOutLoss(m_job);
        search.isHeldOut = heldOut.has_value();
        StepEvent event = step;
        event.rate /= m_headShare;
        event.smoothLoss = heldOut.value_or(step.smoothLoss);
        if (std::isfinite(event.smoothLoss)) {
            search.rates << event.rate;
            search.losses << event.smoothLoss;
            m_best = std::min(m_best, event.smoothLoss);
            m_sink(event);
        }
        // Guessing costs a loss of about 1. Without that floor, one lucky first batch would end the search.
        if (!std::isfinite(event.smoothLoss) || event.smoothLoss > 4 * std::max(m_best, 1.0)) {
            divergence = event;
        }
        return divergence ? Flow::Stop : Flow::Continue;
    }

    RateSearch search;
    std::optional<StepEvent> divergence;

private:
    Trainable& m_task;
    double m_headShare; ///< The head's rate over the run's.
    Job& m_job;
    EventSink m_sink;
    double m_best = std::numeric_limits<double>::infinity();
};

/// The middle point of the longest run of ever lower losses, which need not be neighbours. Being one of
/// the run's own points, it cannot fall before the curve's start.
qsizetype valleyOf(const QList<double>& losses) {
    QList<qsizetype> lengths(losses.size(), 1);
    QList<qsizetype> previous(losses.size(), 0);
    for (qsizetype i = 0; i < losses.size(); ++i) {
        for (qsizetype j = 0; j < i; ++j) {
            if (losses[j] > losses[i] && lengths[j] + 1 >= lengths[i]) {
                lengths[i] = lengths[j] + 1;
                previous[i] = j;
            }
        }
    }
    qsizetype point = std::ranges::max_element(lengths) - lengths.begin();
    for (qsizetype back = lengths[point] / 2; back > 0; --back) {
        point = previous[point];
    }
    return point;
}

} // namespace

RateSuggestions suggestRates(const QList<double>& rates, const QList<double>& losses) {
    // The first losses are means of too few batches to trust.
    const qsizetype skipped = rates.size() / 8;
    const QList<double> x = rates.sliced(skipped);
    const QList<double> y = losses.sliced(skipped);
    // Slopes are taken over several steps, or one lucky batch would be the steepest.
    const qsizetype reach = std::max<qsizetype>(1, y.size() / 16);
    qsizetype steepest = 0;
    for (qsizetype i = 1; i + reach < y.size(); ++i) {
        if (y[i + reach] - y[i] < y[steepest + reach] - y[steepest]) {
            steepest = i;
        }
    }
    return {.minimum = std::max(rates.first(), x[std::ranges::min_element(y) - y.begin()] / 10),
            .steep = x[steepest + reach / 2],
            .valley = x[valleyOf(y)]};
}

RateSuggestions suggestFineTuningRates(const QList<double>& rates, const QList<double>& losses) {
    // One step's jump may be one batch's doing.
    const auto takeOff =
        std::ranges::adjacent_find(losses, [limit = 1.25 * losses.first() + 0.05](double loss, double next) {
            return loss > limit && next > limit;
        });
    const double harmful = rates.value(takeOff - losses.begin(), rates.last());
    const auto share = [&](double divisor) { return std::max(rates.first(), harmful / divisor); };
    return {.minimum = share(10), .steep = share(4), .valley = share(6)};
}

void RateSearch::suggest() {
    suggestions = (isHeldOut ? suggestFineTuningRates : suggestRates)(rates, losses);
}

RateSearch findRate(Trainable& task, const Phase& like, const RateSweep& sweep, Job& job,
                    const EventSink& sink) {
    const bool sound = sweep.first > 0 && sweep.last > sweep.first && sweep.last <= 1e30 &&
                       sweep.steps >= fewestSteps && sweep.steps <= mostSteps;
    if (!sound) {
        throw Error(fill(tr("A rate search cannot run from %1 to %2 in %3 steps."), sweep.first, sweep.last,
                         sweep.steps),
                    fill(tr("Start above 0, end higher, and take %1 to %2 steps."), fewestSteps, mostSteps));
    }
    const std::any before = task.snapshot();
    SweepRecorder recorder(task, like.rates.high, job, sink);
    try {
        fit(task,
            {{.steps = sweep.steps,
              .frozen = like.frozen,
              .rates = {.low = sweep.first * like.rates.low, .high = sweep.first * like.rates.high},
              .curve = Exponential{.endRatio = sweep.last / sweep.first},
              .validates = false}},
            {&recorder}, job);
    } catch (...) {
        task.restore(before); // not in a destructor: on a device that has failed, this throws too
        throw;
    }
    task.restore(before);

    RateSearch& search = recorder.search;
    if (search.rates.size() < fewestSteps) {
        if (!recorder.divergence) {
            throw Error(tr("The rate search was stopped too soon to suggest a rate."),
                        tr("Let it run for longer."));
        }
        throw Error(
            fill(tr("The rate search diverged at step %1, with a rate of %2: too soon to suggest one."),
                 recorder.divergence->step, recorder.divergence->rate),
            tr("Start from a lower rate, or use a larger batch."));
    }
    search.suggest();
    return search;
}

} // namespace pupil
