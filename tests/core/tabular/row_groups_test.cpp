#include "core/base/random.h"
#include "core/task/table_task.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

using namespace pupil;
using namespace pupil::test;

namespace {

TablePointer tableOf(const QString& text, const TableChoices& choices) {
    const Folder folder;
    Job job;
    return makeTableData(readSheet(folder.put("table.csv", text.toUtf8()), job), choices, job);
}

/// Whether each run of `size` rows is all in training, all held back for tuning or all in validation.
bool isWhole(const TableData& data, int size) {
    return std::ranges::all_of(
        std::array{data.validation, tuningRows(data, 0.1)}, [&](const std::vector<int>& rows) {
            return !rows.empty() && std::ranges::all_of(rows, [&](int row) {
                return std::ranges::count(rows, row / size, [&](int other) { return other / size; }) == size;
            });
        });
}

class RowGroupsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void whichColumnsGroupRows_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("value");
        QTest::addColumn<bool>("decides");
        QTest::addColumn<bool>("areGroups");
        QTest::newRow("a patient") << "patient_id" << "P%1" << true << true;
        QTest::newRow("a patient whose outcome changes") << "Patient No" << "%1" << false << true;
        QTest::newRow("a bare id") << "id" << "%1" << false << true;
        QTest::newRow("an id that gives the answer away") << "machine_id" << "%1" << true << true;
        QTest::newRow("a code that gives the answer away") << "who" << "X-%1" << true << true;
        QTest::newRow("a shop that recurs") << "store_id" << "%1" << false << false;
        QTest::newRow("a quantity") << "dose" << "%1" << true << false;
    }

    void whichColumnsGroupRows() {
        QFETCH(const QString, name);
        QFETCH(const QString, value);
        QFETCH(const bool, decides);
        QFETCH(const bool, areGroups);
        Random random{1};
        QString text = name + ",reading,outcome\n";
        for (int row = 0; row < 200; ++row) {
            const bool isSick = decides ? row / 4 % 2 == 0 : random.chance(0.5);
            text += fill("%1,%2,%3\n", fill(value, row / 4), row, isSick ? "sick" : "well");
        }
        const TablePointer data = tableOf(text, {});
        QCOMPARE(data->choices.group, areGroups ? name : QString());
        QCOMPARE(isWhole(*data, 4), areGroups);
        QCOMPARE(data->choices.kinds[name] == ColumnKind::Ignore, areGroups);
        QVERIFY(!isWhole(*tableOf(text, {.autoGroups = false}), 4));
        QVERIFY(isWhole(*tableOf(text, {.group = name.toUpper()}), 4));
    }

    void repeatedRowsStayTogetherUnlessFewRowsArePossible() {
        Random random{2};
        QString copies = "height,weight,outcome\n";
        QString switches = "left,right,outcome\n";
        for (int i = 0; i < 100; ++i) {
            copies += fill("%1,%2,%3\n", 150 + random.below(50), 50 + random.below(50), random.below(2))
                          .repeated(4);
            switches += fill("%1,%2,%3\n", i % 2, i / 2 % 2, (i + i / 2) % 2).repeated(4);
        }
        QVERIFY(isWhole(*tableOf(copies, {}), 4));
        VERIFY_CONTAINS(groupingText(*tableOf(copies, {})), "400 repeated rows");
        QCOMPARE(groupingText(*tableOf(switches, {})), "");
    }

    void usersRecurInRatings() {
        QCOMPARE(groupingText(*tableOf(tasteTable(), {})), "");
        QCOMPARE(groupingText(*tableOf(tasteTable(), {.target = "rating"})), "");
    }
};

PUPIL_SUITE(RowGroupsTest);

} // namespace

#include "row_groups_test.moc"
