#include "core/runs/run_log.h"
#include "core/task/diagnosis.h"
#include "tests/support/suite.h"

#include <numbers>

using namespace pupil;
using namespace pupil::test;

namespace {

class DiagnosisTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void losses_data() {
        QTest::addColumn<QList<double>>("training");
        QTest::addColumn<QList<double>>("validation");
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* name, const QList<double>& training, const QList<double>& validation,
                            const QString& expected) {
            QTest::newRow(name) << training << validation << expected;
        };
        add("learning", {2, 1, 0.5, 0.2}, {2, 1.1, 0.7, 0.6}, "");
        add("one bad epoch", {2, 1, 0.5, 0.2}, {2, 1.1, 0.7, 1.2}, "");
        add("by heart", {2, 1, 0.3, 0.1}, {2, 1.1, 1.4, 1.8}, "overfits");
        add("exploding at once", {30}, {900}, "diverges");
        add("thrown back to guessing", {1, 0.5, 2.3}, {1, 0.6, 2.3}, "diverges");
        add("MixUp's higher training loss", {0.1, 1.5, 1.4}, {0.5, 0.6, 0.5}, "");
    }
    void losses() {
        QFETCH(const QList<double>, training);
        QFETCH(const QList<double>, validation);
        QList<EpochEvent> epochs;
        for (int i = 0; i < training.size(); ++i) {
            epochs.append({.epoch = i + 1, .trainLoss = training[i], .valid = {.loss = validation[i]}});
        }
        QString kinds;
        for (const Diagnosis& diagnosis : diagnose({.guessingLoss = std::numbers::ln10}, epochs)) {
            kinds += keyOf(diagnosisChoices, diagnosis.kind);
        }
        QTEST(kinds, "expected");
    }

    void aLossThatMeansNothingIsNotJudged() {
        QList<EpochEvent> epochs;
        for (const auto& [training, validation] : {std::pair(1.0, 1.1), {0.3, 1.4}, {0.1, 1.8}}) {
            epochs.append({.epoch = static_cast<int>(epochs.size()) + 1,
                           .trainLoss = training,
                           .valid = {.loss = validation}});
        }
        QCOMPARE(diagnose({.guessingLoss = 2}, epochs).size(), 1);
        QCOMPARE(diagnose({.guessingLoss = 0}, epochs).size(), 0);
    }

    void aTrainingLossThatRoseFromALinearProbeIsNoOverfitting() {
        const auto kindFor = [](const QList<double>& training) {
            QList<EpochEvent> epochs;
            for (int i = 0; const double validation : {0.2, 0.9, 1.9, 1.7, 1.6}) {
                epochs.append({.epoch = i, .trainLoss = training[i], .valid = {.loss = validation}});
                ++i;
            }
            const QList<Diagnosis> found = diagnose({.guessingLoss = std::log(6)}, epochs);
            return found.isEmpty() ? QString() : keyOf(diagnosisChoices, found.first().kind);
        };
        QCOMPARE(kindFor({0.01, 0.3, 1.2, 0.9, 0.5}), "diverges");
        QCOMPARE(kindFor({0.01, 0.3, 0.2, 0.1, 0.05}), "overfits");
    }

    void theChartHasTheTablesLossAtEachEpochsEnd() {
        RunLog log;
        log.add(StartEvent{.epochs = 2, .stepsPerEpoch = 2});
        for (int step = 0; const double loss : {4, 2, 1, 0}) {
            log.add(StepEvent{.step = ++step, .loss = loss, .smoothLoss = 9});
            if (step % 2 == 0) {
                log.add(EpochEvent{.epoch = step / 2, .step = step, .trainLoss = step == 2 ? 3.1 : 0.6});
            }
        }
        QCOMPARE(learningCharts({{"run", log}}).loss.series.first().points,
                 QList<QPointF>({{0.5, 4}, {1, 3.1}, {1.5, 1.5}, {2, 0.6}}));
    }

    void baseline() {
        // Nine images in ten are of the first class, and the model finds some of the others.
        const auto textFor = [](int images, int found) {
            ClassEvaluation evaluation({"common", "rare"});
            for (int i = 0; i < images; ++i) {
                evaluation.add({i < images / 10 ? 1 : 0}, std::array{0.0F, i < found ? 1.0F : -1.0F});
            }
            return textsOf(diagnose(Assessment{.evaluation = evaluation, .items = {0}})).join(QString());
        };
        VERIFY_CONTAINS(textFor(1000, 0), "does no better than the baseline: its accuracy is 90.0%");
        VERIFY_CONTAINS(textFor(20, 1), "may be no better");
        QCOMPARE(textFor(1000, 50), "");
    }
};

PUPIL_SUITE(DiagnosisTest);

} // namespace

#include "diagnosis_test.moc"
