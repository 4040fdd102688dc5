#include "core/base/random.h"
#include "tests/fuzz/readers.h"
#include "tests/support/suite.h"

using namespace pupil;
using namespace pupil::test;

namespace {

QByteArray mutated(QByteArray bytes, Random& random) {
    static const QByteArrayList pieces{"",  "-", "0", "1e308", "99999999999", "null", "[]", "\"",
                                       ",", ";", "(", "\n",    "\\",          "\xff", "."};
    for (int count = 1 + random.below(3); count > 0; --count) {
        const int place = random.below(static_cast<int>(bytes.size()) + 1);
        const QByteArray own = bytes.mid(random.below(static_cast<int>(bytes.size()) + 1), random.below(20));
        bytes.replace(place, random.below(3), pieces.value(random.below(20), own));
    }
    return bytes;
}

class FuzzTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void damageIsReadOrRefused_data() {
        QTest::addColumn<QString>("name");
        for (const QString& name : fuzzedReaders().keys()) {
            QTest::newRow(qPrintable(name)) << name;
        }
    }

    void damageIsReadOrRefused() {
        QFETCH(const QString, name);
        const FuzzedReader reader = fuzzedReaders()[name]();
        Random random{1};
        int refused = 0;
        for (const QByteArray& example : reader.examples) {
            QCOMPARE(errorOf([&] { reader.read(example); }), QString());
            for (int i = 0; i < 300; ++i) {
                refused += errorOf([&] { reader.read(mutated(example, random)); }).isEmpty() ? 0 : 1;
            }
        }
        QCOMPARE_GT(refused, 0);
    }
};

PUPIL_SUITE(FuzzTest);

} // namespace

#include "fuzz_test.moc"
