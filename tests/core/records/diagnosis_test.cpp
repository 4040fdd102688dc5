#include "core/records/diagnosis.h"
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

    void baseline() {
        // Nine pictures in ten are of the first class, and the model finds some of the others.
        const auto textFor = [](int pictures, int found) {
            Evaluation evaluation({"common", "rare"});
            for (int i = 0; i < pictures; ++i) {
                evaluation.add({i < pictures / 10 ? 1 : 0}, std::array{0.0F, i < found ? 1.0F : -1.0F});
            }
            return textsOf(diagnose(evaluation)).join(QString());
        };
        VERIFY_CONTAINS(textFor(1000, 0), "does no better than the baseline: its accuracy is 90.0%");
        VERIFY_CONTAINS(textFor(20, 1), "may be no better");
        QCOMPARE(textFor(1000, 50), "");
    }
};

PUPIL_SUITE(DiagnosisTest);

} // namespace

#include "diagnosis_test.moc"
