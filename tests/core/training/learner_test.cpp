#include "core/base/random.h"
#include "core/base/text.h"
#include "core/training/callbacks.h"
#include "core/training/rate_finder.h"
#include "tests/support/suite.h"

#include <cmath>

using namespace pupil;
using namespace pupil::test;

namespace {

/// Writes down what the learner asks of it. Its one weight counts its steps.
class ScriptedTask : public Trainable {
public:
    explicit ScriptedTask(std::function<double(const StepSettings&)> loss) : m_loss(std::move(loss)) {}

    [[nodiscard]] int stepsPerEpoch() const override { return 2; }
    [[nodiscard]] int groupCount() const override { return 2; }
    void beginPhase(bool frozen) override { calls << (frozen ? "freeze" : "unfreeze"); }
    StepResult step(const StepSettings& settings) override {
        ++weight;
        calls << fill("%1 at %2,%3", settings.step, settings.rates[0], settings.rates[1]);
        return {.loss = m_loss(settings), .samples = settings.step % 2 == 0 ? 3 : 1};
    }
    Metrics validate(Job& /*job*/) override {
        calls << "validate";
        return {};
    }
    [[nodiscard]] std::any snapshot() const override { return weight; }
    void restore(const std::any& snapshot) override { weight = std::any_cast<int>(snapshot); }

    QStringList calls;
    int weight = 0;

private:
    std::function<double(const StepSettings&)> m_loss;
};

void ignore(const Event& /*event*/) {}

class LearnerTest : public QObject {
    Q_OBJECT
    Job m_job;

private Q_SLOTS:
    void runsThePhasesInOrder() {
        ScriptedTask task(
            [](const StepSettings& settings) { return 4.0 * static_cast<double>(settings.step); });
        EarlyStopping history({}, 0, [] {});
        const FitResult result = fit(
            task,
            {{.steps = 2, .frozen = true, .rates = {1, 2}}, {.steps = 2, .rates = {4, 8}, .curve = Sgdr{}}},
            {&history}, m_job);
        QCOMPARE(task.calls, QStringList({"freeze", "0 at 1,2", "1 at 1,2", "validate", "unfreeze",
                                          "2 at 4,8", "3 at 2,4", "validate"}));
        QList<double> epochLosses;
        std::ranges::transform(history.epochs(), std::back_inserter(epochLosses), &EpochEvent::trainLoss);
        QCOMPARE(epochLosses, QList<double>({1, 9})); // weighted three to one
        QVERIFY(!result.stoppedEarly);
    }

    void goingOnFromAPositionRepeatsNothing() {
        const std::vector<Phase> phases{{.steps = 2, .frozen = true, .rates = {1, 1}},
                                        {.steps = 2, .rates = {4, 4}, .curve = Sgdr{}}};
        const auto callsFrom = [&](qint64 step) {
            ScriptedTask task([](const StepSettings& /*settings*/) { return 1; });
            fit(task, phases, {}, m_job, {.step = step});
            return task.calls;
        };
        QCOMPARE(callsFrom(2), QStringList({"unfreeze", "2 at 4,4", "3 at 2,2", "validate"}));
        QCOMPARE(callsFrom(3), QStringList({"3 at 2,2", "validate"}));
    }

    void checkpointsFollowEpochsAndMinutesButTakeLittleOfTheTime() {
        double now = 0;
        QList<qint64> saved;
        Checkpointer checkpointer(
            {}, [&] { return now; },
            [&](const Position& position) {
                saved << position.step;
                now += 1;
            });
        for (qint64 step = 0;
             const auto& [seconds, endsEpoch] :
             {std::pair{1, false}, {1, true}, {5, true}, {5, true}, {59, false}, {1, false}}) {
            now += seconds;
            checkpointer.betweenSteps({.step = ++step, .epochSamples = endsEpoch ? 0.0 : 8.0});
        }
        QCOMPARE(saved, QList<qint64>({2, 4, 6}));
    }

    void theBestEpochIsTheMostAccurateOnTheTuningDataAndThenTheLowestLoss() {
        int bests = 0;
        EarlyStopping watch({}, 2, [&] { ++bests; });
        QList<bool> stops;
        for (int epoch = 0;
             const Metrics metrics : {Metrics{1, 0.5}, {2, 0.8}, {1.5, 0.8}, {1.5, 0.8}, {0.1, 0.7}}) {
            ++epoch;
            stops << (watch.afterEpoch(
                          {.epoch = epoch, .valid = {.score = 1.0 / epoch}, .tuning = metrics}) ==
                      Flow::Stop);
        }
        QCOMPARE(bests, 3);
        QCOMPARE(stops, QList({false, false, false, false, true}));
        QCOMPARE(bestOf({{.epoch = 1, .valid = {.score = 1}}, {.epoch = 2, .valid = {.score = 0}}}).epoch, 2);
    }

    void aMiddleEpochIsKeptOnlyIfItIsClearlyBetter() {
        const auto keptAmong = [](const QList<double>& scores, int count, bool isComplete = true) {
            QList<EpochEvent> epochs;
            for (int epoch = 0; const double score : scores) {
                epochs.append({.epoch = epoch++, .tuning = Metrics{.score = score, .count = count}});
            }
            return keptOf(epochs, isComplete).epoch;
        };
        QCOMPARE(keptAmong({0.6, 0.9, 0.85}, 20), 2);
        QCOMPARE(keptAmong({0.6, 0.9, 0.85}, 2000), 1);
        QCOMPARE(keptAmong({0.6, 0.9, 0.85}, 20, false), 1);
        QCOMPARE(keptAmong({0.8, 0.85, 0.75}, 20), 0);
        QCOMPARE(keptAmong({0.8, 0.7, 0.85}, 20), 2);
    }

    void fineTuningRatesLieBelowWhereTheHeldOutLossTakesOff() {
        const RateSuggestions suggestions =
            suggestFineTuningRates({1, 3, 10, 30, 60, 120, 240}, {0.4, 0.4, 0.9, 0.3, 0.1, 0.6, 3});
        QCOMPARE(suggestions.minimum, 12);
        QCOMPARE(suggestions.valley, 20);
        QCOMPARE(suggestions.steep, 30);
    }

    void theSearchGivesEachLayerWhatTheRunWould() {
        ScriptedTask task([](const StepSettings& /*settings*/) { return 1; });
        QCOMPARE(findRate(task, {.rates = {0.05, 0.5}}, {.first = 2, .last = 4}, m_job, ignore).rates.first(),
                 2);
        QCOMPARE(task.calls.value(1), "0 at 0.1,1");
    }

    void finishingEarlyValidatesWhatWasLearnt() {
        Job job;
        ScriptedTask task([&](const StepSettings& /*settings*/) {
            job.finishEarly();
            return 1;
        });
        QVERIFY(fit(task, {{.steps = 10, .rates = {1, 1}}}, {}, job).stoppedEarly);
        QCOMPARE(task.calls, QStringList({"unfreeze", "0 at 1,1", "validate"}));
    }

    void aNanLossEndsTheRunWithAdvice() {
        ScriptedTask task([](const StepSettings& settings) { return settings.step < 4 ? 1 : qQNaN(); });
        NanGuard guard;
        VERIFY_REFUSED(fit(task, {{.steps = 10}}, {&guard}, m_job), Diverged, "step 5");
    }

    void theSearchStopsWhenTheLossExplodesAndRestoresTheTask() {
        ScriptedTask task([](const StepSettings& settings) {
            return settings.rates[1] < 0.1 ? 1 / (1 + 1e3 * settings.rates[1]) : 1e3;
        });
        const RateSearch search = findRate(task, {.rates = {1, 1}}, {}, m_job, ignore);
        QCOMPARE(search.rates.first(), 1e-7);
        QVERIFY(search.rates.last() >= 0.1 && search.rates.last() < 0.13);
        QVERIFY(search.suggestions.minimum > 0.007 && search.suggestions.minimum < 0.0101);
        QCOMPARE(task.weight, 0);
        QVERIFY(!task.calls.contains("validate"));
    }

    void aSearchThatDivergesAtStepThreeSaysSo() {
        for (const double explosion : {1e6, qQNaN()}) {
            ScriptedTask task(
                [&](const StepSettings& settings) { return settings.step < 2 ? 1 : explosion; });
            VERIFY_REFUSED(findRate(task, {.rates = {1, 1}}, {}, m_job, ignore), Invalid, "step 3");
            QCOMPARE(task.weight, 0);
        }
    }

    void aLuckyFirstBatchDoesNotEndTheSearch() {
        ScriptedTask task([](const StepSettings& settings) { return settings.step == 0 ? 0.05 : 1; });
        QCOMPARE(findRate(task, {.rates = {1, 1}}, {}, m_job, ignore).rates.size(), 100);
    }

    void aCancelledSearchRestoresTheTask() {
        Job job;
        ScriptedTask task([](const StepSettings& /*settings*/) { return 1; });
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 std::ignore = findRate(task, {.rates = {1, 1}}, {}, job,
                                                        [&](const Event& /*event*/) { job.cancel(); }));
        QCOMPARE(task.weight, 0);
    }

    void suggestionsOnAKnownCurve() {
        // Flat, then falling from point 3 to 7 and fastest after 5, then rising.
        const QList<double> rates{1, 2, 4, 8, 16, 32, 64, 128, 256, 512};
        const RateSuggestions suggestions = suggestRates(rates, {9, 9, 9, 9, 8, 7, 3, 2, 4, 30});
        QCOMPARE(suggestions.minimum, 12.8);
        QCOMPARE(suggestions.steep, 32);
        QCOMPARE(suggestions.valley, 32);
    }

    void suggestionsStayWithinTheRatesTried() {
        Random random{2};
        for (int trial = 0; trial < 300; ++trial) {
            QList<double> rates;
            QList<double> losses;
            const double slope = random.within(0.2);
            for (int i = 0, count = 2 + random.below(60); i < count; ++i) {
                rates << std::pow(1.2, i);
                losses << slope * i + random.unit();
            }
            const auto [minimum, steep, valley] = suggestRates(rates, losses);
            QVERIFY(std::min({minimum, steep, valley}) >= rates.first() &&
                    std::max({minimum, steep, valley}) <= rates.last());
        }
    }
};

PUPIL_SUITE(LearnerTest);

} // namespace

#include "learner_test.moc"
