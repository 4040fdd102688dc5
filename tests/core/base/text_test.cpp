#include "core/base/random.h"
#include "core/base/text.h"
#include "tests/support/suite.h"

using namespace pupil;
using namespace pupil::test;

namespace {

class TextTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void sortsAsPeopleCount() {
        const QStringList expected{"1", "02", "2", "10", "99999999999999999999999", "a2", "A10", "b", "B1"};
        QStringList names{"B1", "10", "a2", "99999999999999999999999", "2", "b", "1", "A10", "02"};
        std::ranges::sort(names, naturalLess);
        QCOMPARE(names, expected);
    }

    void naturalOrderIsAStrictOrder() {
        Random random{1};
        const auto word = [&] {
            QString text;
            for (int length = random.below(5); length > 0; --length) {
                text += QStringView(u"0019aAb_ ")[random.below(9)];
            }
            return text;
        };
        for (int trial = 0; trial < 5000; ++trial) {
            const QString a = word();
            const QString b = word();
            const QString c = word();
            QCOMPARE(naturalLess(a, b) != naturalLess(b, a), a != b);
            QVERIFY(!naturalLess(a, b) || !naturalLess(b, c) || naturalLess(a, c));
        }
    }

    void placeholdersInNamesStayText() { QCOMPARE(fill("%1 and %2", QString("%2.jpg"), 7), "%2.jpg and 7"); }

    void durations() {
        QCOMPARE(durationText(59.4), "59 s");
        QCOMPARE(durationText(59.6), "1 min 0 s");
        QCOMPARE(durationText(7500), "2 h 5 min");
    }
};

PUPIL_SUITE(TextTest);

} // namespace

#include "text_test.moc"
