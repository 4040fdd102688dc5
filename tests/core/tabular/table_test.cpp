#include "core/base/random.h"
#include "core/tabular/table_project.h"
#include "core/task/table_task.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QLocale>

using namespace pupil;
using namespace pupil::test;

namespace {

class TableTest : public QObject {
    Q_OBJECT
    Folder m_folder;
    Job m_job;

    SheetPointer sheetOf(const QByteArray& text) { return readSheet(m_folder.put("t.csv", text), m_job); }
    TablePointer dataOf(const QByteArray& text, const TableChoices& choices = {}) {
        return makeTableData(sheetOf(text), choices, m_job);
    }

    QList<double> valuesOf(const QByteArray& text, ColumnKind kind, const Notation& chosen = {}) {
        const SheetPointer sheet = sheetOf(text);
        const std::vector<double> numbers = ColumnReader(*sheet, chosen).read(0, kind).numbers;
        return {numbers.begin(), numbers.end()};
    }

    /// Thirty rows of a weight, a town and a class, written by `line`.
    static QByteArray rows(const std::function<QString(int number, double weight, const QString& town,
                                                       const QString& answer)>& line) {
        QString text;
        for (int i = 0; i < 30; ++i) {
            text += line(i, 995.25 + i, i % 3 == 0 ? "Bath, Somerset" : "Köln", i % 2 == 0 ? "yes" : "no");
        }
        return text.toUtf8();
    }

private Q_SLOTS:
    void numbersAreReadAsTheyAreWrittenAnywhere() {
        Random random{1};
        for (const char* name : {"en_US", "de_DE", "fr_FR", "de_CH", "sv_SE"}) {
            const QLocale locale(name);
            const DecimalMark mark = locale.decimalPoint() == u',' ? DecimalMark::Comma : DecimalMark::Point;
            for (int i = 0; i < 200; ++i) {
                const double number = std::round(random.within(1) * std::pow(10, random.below(11))) / 100;
                const QString text = locale.toString(number, 'f', 2);
                QVERIFY2(parseNumber(text, mark) == number, qPrintable(text));
                QVERIFY2(
                    !parseNumber(text, mark == DecimalMark::Point ? DecimalMark::Comma : DecimalMark::Point),
                    qPrintable(text));
            }
        }
        QCOMPARE(parseNumber("$1,200", DecimalMark::Point), 1200);
        QCOMPARE(parseNumber("12,5 %", DecimalMark::Comma), 12.5);
        QCOMPARE(parseNumber("1.5E-3", DecimalMark::Point), 0.0015);
        for (const char* text :
             {"", "-", "0,123", "1234,567", "12 34", "1.2.3", "12kg", "inf", "1e999", "0x10", "2020-01-02"}) {
            QVERIFY2(!parseNumber(text, DecimalMark::Point), text);
        }
    }

    void aFileAsPeopleSaveItGivesTheCleanOnesData_data() {
        QTest::addColumn<QByteArray>("text");
        const auto written = [](const char* pattern, const QLocale& locale = QLocale::c()) {
            return rows([&](int, double weight, const QString& town, const QString& answer) {
                return fill(pattern, locale.toString(weight, 'f', 2), town, answer);
            });
        };
        const QByteArray body = written("%1,\"%2\",%3\n");
        QTest::newRow("BOM and CRLF") << "\xEF\xBB\xBFweight,town,sick\r\n" + written("%1,\"%2\",%3\r\n");
        QTest::newRow("German") << "weight;town;sick\n" + written("%1;%2;%3\n", QLocale("de_DE"));
        QTest::newRow("French") << "sep=;\nweight;town;sick\n" + written("%1;%2;%3\n", QLocale("fr_FR"));
        QTest::newRow("thousands") << "weight,town,sick\n" + written("\"%1\",\"%2\",%3\n", QLocale("en_US"));
        QTest::newRow("tabs") << "WEIGHT\tTown\tSick\n" + written("%1\t%2\t%3\n");
        QTest::newRow("bars and spaces") << "weight | town | sick\n" + written("%1 | %2 | %3\n");
        QTest::newRow("title") << "Clinic, spring\n\nNotes,,\nweight,town,sick\n" + body +
                                      ",,\n\nSource: the ward\n";
        QTest::newRow("title of two cells")
            << "Exported,1 May 2024,\nweight,town,sick\n" + body + "Source: the ward,,\n";
        QTest::newRow("ending separators") << "weight,town,sick,\n" + written("%1,\"%2\",%3,\n");
        QTest::newRow("ending separators below") << "weight,town,sick\n" + written("%1,\"%2\",%3,\n");
        QTest::newRow("quoted newlines") << "weight,town,sick\n" + QByteArray(body).replace(", ", ",\n");
        QTest::newRow("row numbers") << ",weight,town,sick\n" +
                                            rows([](int number, double weight, const QString& town,
                                                    const QString& answer) {
                                                return fill("%1,%2,\"%3\",%4\n", number,
                                                            QString::number(weight), town, answer);
                                            });
    }
    void aFileAsPeopleSaveItGivesTheCleanOnesData() {
        QFETCH(const QByteArray, text);
        const TablePointer clean = dataOf(
            "weight,town,sick\n" + rows([](int, double weight, const QString& town, const QString& answer) {
                return fill("%1,\"%2\",%3\n", QString::number(weight), town, answer);
            }));
        const TablePointer data = dataOf(text, {.target = "sick"});
        QCOMPARE(data->fingerprint, clean->fingerprint);
        QCOMPARE(data->target.classes, QStringList({"no", "yes"}));
        QCOMPARE(data->validation.size(), 6);
        QCOMPARE(data->encoder.features.last().scale.original(data->inputs.at<float>(29, 1)) > 1024.2, true);
        QCOMPARE(dataOf(text)->choices.target.toLower(), "sick");
    }

    void totalsAreNoRows() {
        const QByteArray north = "north,1,10\nnorth,2,25\n";
        const QByteArray south = "south,3,30\nsouth,6,55\n";
        const QByteArray clean = "district,area,price\n" + north + south;
        for (const QByteArray& text :
             QByteArrayList{clean + "Total,12,120", clean + "Summe:,,", clean + ",12,120",
                            clean + "Average,3,30\nTOTAL,12,120", clean + "Total sales,12,120",
                            "district,area,price\n" + north + "north Total,3,35\n" + south +
                                "south Total,9,85\nGrand Total,12,120"}) {
            QCOMPARE(dataOf(text)->fingerprint, dataOf(clean)->fingerprint);
            VERIFY_CONTAINS(dataOf(text)->warnings.join(u' '), "sum up the others are left out");
        }
        for (const char* more : {"total,4,9\ntotal,5,7", "Average,8,9", ",7,7", "Total Recall,5,5"}) {
            QVERIFY2(sheetOf(clean + more)->totals.isEmpty(), more);
        }
    }

    void naIsAClassAmongCodes() {
        const QByteArray regions = "x,y\n1,NA\n2,NA\n3,EU\n4,EU\n5,AS\n6,AS\n";
        QCOMPARE(dataOf(regions)->target.classes, QStringList({"AS", "EU", "NA"}));
        QCOMPARE(dataOf(regions, {.naIsClass = false})->target.classes, QStringList({"AS", "EU"}));
        const QByteArray faults = "x,y\n1,missing\n2,missing\n3,bent\n4,bent\n5,ok\n6,ok\n";
        VERIFY_CONTAINS(dataOf(faults)->warnings.join(u' '),
                        "\"missing\" under \"y\" is taken to mean no value");
        QCOMPARE(dataOf(faults, {.naIsClass = true})->target.classes, QStringList({"bent", "missing", "ok"}));
    }

    void earlierChoicesKeepTheirRows() {
        const QByteArray text = "x,y\n1,NA\n2,NA\n3,EU\n4,EU\n5,AS\n6,AS\nTotal,AS\n";
        const TablePointer earlier = dataOf(text, choicesFromJson(QJsonObject()));
        QCOMPARE(earlier->sheet->rowCount(), 7);
        QCOMPARE(earlier->target.classes, QStringList({"AS", "EU"}));
        QCOMPARE(choicesFromJson(toJson(earlier->choices)), earlier->choices);
        QCOMPARE(choicesFromJson(toJson(TableChoices())), TableChoices());
    }

    void aSpreadsheetsDateSerialsAreDates() {
        const SheetPointer sheet = sheetOf(
            "sale_date,x,salary,updates\n45352,2024-03-01,45352,45352\n45353.5,45353.5,45353,45353\n");
        const ColumnReader reader(*sheet, {});
        for (const int column : {0, 1}) {
            QCOMPARE(proposedKind(*sheet, column), ColumnKind::Date);
            QCOMPARE(dateText(reader.read(column, ColumnKind::Date).numbers[0]), "2024-03-01");
            QCOMPARE(dateText(reader.read(column, ColumnKind::Date).numbers[1]), "2024-03-02 12:00");
            QCOMPARE(proposedKind(*sheet, column + 2), ColumnKind::Number);
        }
    }

    void aHeaderMayBeOfNumbers() {
        QCOMPARE(sheetOf("400,410,420,430,440\n9,3,5,1,2\n")->names.first(), "400");
        const auto spectra = [](const char* first) {
            return first + rows([](int i, double, const QString&, const QString& answer) {
                       return fill("%1,%2,%3\n", i, -i, answer);
                   });
        };
        QCOMPARE(sheetOf(spectra("2019,2020,sick\n"))->names.last(), "sick");
        QCOMPARE(sheetOf(spectra("2019,2020,yes\n"))->rowCount(), 31);
    }

    void spellingCountsOnlyWhereItTellsApart() {
        const CategoryIndex index({"Aa", "aa", "Red"});
        QCOMPARE(QList({index.find("aa"), index.find("AA"), index.find("RED"), index.find("blue")}),
                 QList({1, -1, 2, -1}));
        QCOMPARE(QList({index.find("Red."), index.find("Ｒｅｄ")}), QList({2, 2}));
        QCOMPARE(dataOf("x,y\n1,K\u00f6ln\n2,Ko\u0308ln\n3,Bath\n4,Bath\n")->target.classes,
                 QStringList({"Bath", "Köln"}));
        VERIFY_CONTAINS(dataOf("x,y\n1,Yes\n2,yes\n3,no\n4,no\n")->warnings.join(u' '), "\"Yes\", \"yes\"");
    }

    void missingCellsAreKnownByTheirUsualSpellings() {
        const QList<double> values = valuesOf(
            "x,y\n1,a\nNA,a\nn/a,a\n?,a\n,a\nNULL,a\nNaN,a\n-,a\nNone,a\n#N/A,a\n2,a\n", ColumnKind::Number);
        QCOMPARE(std::ranges::count_if(values, [](double value) { return std::isnan(value); }), 9);
        QCOMPARE(dataOf("x,y\n1,None\n2,None\n3,Mild\n4,Mild\n5,NA\n")->target.classes,
                 QStringList({"Mild", "None"}));
    }

    void whatIsAmbiguousOrWrongNamesItsColumnAndLine() {
        using enum ColumnKind;
        const QByteArray thousands = "size,note\n7,\"two\nlines\"\n\"1,234\",b\n";
        VERIFY_REFUSED(valuesOf(thousands, Number), Ambiguous, "t.csv", "\"size\"", "line 4", "\"1,234\"",
                       "--decimal");
        QCOMPARE(valuesOf(thousands, ColumnKind::Number, {.mark = DecimalMark::Comma}), QList({7.0, 1.234}));
        QCOMPARE(valuesOf("size,other\n\"1,234\",0.5\n", ColumnKind::Number), QList({1234.0}));
        VERIFY_REFUSED(valuesOf("size;note\n1.234;a\n", Number), Ambiguous, "line 2");
        VERIFY_REFUSED(valuesOf("size,note\n1.5,a\n2.5,a\n\"3,5\",a\n", Number), Mismatch, "line 4",
                       "\"3,5\"");
        VERIFY_REFUSED(valuesOf("day,note\n01/02/1970,a\n", Date), Ambiguous, "\"day\"", "line 2",
                       "\"01/02/1970\"", "--date-order");
        VERIFY_REFUSED(sheetOf("a,b\n1,2\n1,2\n1,5,2\n"), Damaged, "Line 4", "3 cells");
        VERIFY_REFUSED(sheetOf("a,b\n1,\"x\ny\"\n2,\"z\n"), Damaged, "line 4");
        VERIFY_REFUSED(sheetOf("a,b\n"), TooLittleData, "t.csv");
        VERIFY_REFUSED(sheetOf(QByteArray("a,").repeated(columnLimit) + "a\n"), OverLimit,
                       toText(columnLimit));
        QByteArray strayed = "dose,y\n";
        for (int i = 0; i < 40; ++i) {
            strayed += (i == 17 ? "12 mg" : QByteArray::number(i * 1.5)) + (i % 2 == 0 ? ",a\n" : ",b\n");
        }
        VERIFY_REFUSED(dataOf(strayed), Mismatch, "\"dose\"", "line 19", "\"12 mg\"");
        VERIFY_REFUSED(dataOf(strayed, {.target = "z"}), Missing, "\"z\"", "\"dose\", \"y\"");
        VERIFY_REFUSED(dataOf(strayed, {.task = "images"}), Mismatch, "t.csv");
    }

    void datesAreReadInEitherOrder() {
        QCOMPARE(valuesOf("d,x\n01/02/1970,a\n13/01/1970,a\n", ColumnKind::Date), QList({31.0, 12.0}));
        QCOMPARE(valuesOf("d,x\n01/02/70,a\n1/13/1970 6:00 PM,a\n", ColumnKind::Date), QList({1.0, 12.75}));
        QCOMPARE(valuesOf("d;x\n01.02.1970;a\n1970-01-03T12:00:00Z;a\n4 Jan 1970;a\nJan 5, 1970;a\n",
                          ColumnKind::Date),
                 QList({31.0, 2.5, 3.0, 4.0}));
        QVERIFY(!parseDate("2023-02-29", DateOrder::DayFirst));
    }

    void kindsAndTasksAreProposed() {
        const SheetPointer sheet = sheetOf("patient_id,age,postcode,seen,remark,site,grade\n" +
                                           rows([](int i, double, const QString&, const QString&) {
                                               return fill("%1,%2,0%3,2024-03-%4,note %1,A,%5\n", 100 + i,
                                                           20 + i, 1000 + i % 4, i + 1, i % 3);
                                           }));
        const TableChoices choices = completed({}, *sheet);
        using enum ColumnKind;
        QCOMPARE(choices.kinds, (QMap<QString, ColumnKind>{{"patient_id", Ignore},
                                                           {"age", Number},
                                                           {"postcode", Category},
                                                           {"seen", Date},
                                                           {"remark", Ignore},
                                                           {"site", Ignore},
                                                           {"grade", Category}}));
        QCOMPARE(completed({.target = "AGE"}, *sheet).kinds["age"], Number);
        QCOMPARE(choices.task, "table");
        QCOMPARE(completed({}, *sheetOf("userId,movieId,rating,timestamp\n1,2,3,4\n")).task, "ratings");
        const SheetPointer bare = sheetOf("1\t2\t3\n4\t5\t1\n");
        QCOMPARE(bare->rowCount(), 2);
        QCOMPARE(completed({.task = "ratings"}, *bare).target, "Column 3");
    }

    void statisticsComeFromTheTrainingRowsAlone() {
        const auto table = [](const std::vector<int>& odd) {
            return "x,c,y\n" + rows([&](int i, double weight, const QString&, const QString& answer) {
                       return std::ranges::contains(odd, i)
                                  ? fill("1e9,new,%1\n", answer)
                                  : fill("%1,old,%2\n", i % 7 == 0 ? QString() : QString::number(weight),
                                         answer);
                   });
        };
        const TableChoices choices{.kinds = {{"c", ColumnKind::Category}}};
        const TablePointer plain = dataOf(table({}), choices);
        const TablePointer changed = dataOf(table(plain->validation), choices);
        QCOMPARE(changed->validation, plain->validation);
        QCOMPARE(toJson(changed->encoder), toJson(plain->encoder));
        QCOMPARE(changed->inputs.at<float>(changed->validation.front(), 0), 0); // the unseen category
        QVERIFY(std::isnan(plain->inputs.at<float>(7, 1)));
        QCOMPARE(toJson(encoderFromJson(toJson(plain->encoder)).value_or(Encoder())), toJson(plain->encoder));
    }

    void binsAreNotUsedUpByACommonValue() {
        cv::Mat_<float> column(100, 1, 0.F);
        for (int i = 0; i < 8; ++i) {
            column(i) = static_cast<float>(i + 1);
        }
        column(50) = std::numeric_limits<float>::quiet_NaN();
        QCOMPARE(std::vector<float>(binEdges(column, 4)), std::vector<float>({0, 2, 4, 6, 8}));
    }

    void choicesAreKeptBesideTheTable() {
        const SheetPointer sheet = sheetOf("a,b,c\n1,2,3\n");
        const TableProject project{.choices = {.task = "table",
                                               .target = "b",
                                               .kinds = {{"a", ColumnKind::Ignore}},
                                               .notation = {.order = DateOrder::MonthFirst},
                                               .seed = 7,
                                               .titles = m_folder.filePath("names.csv")},
                                   .settings = {{"epochs", 3}}};
        writeTableProject(sheet->path, project);
        QCOMPARE(readTableProject(*sheet).choices, project.choices);
        QCOMPARE(readTableProject(*sheet).settings, project.settings);
        const TableChoices later = readTableProject(*sheetOf("x,c\n1,2\n")).choices;
        QVERIFY(later.target.isEmpty() && later.kinds.isEmpty());
    }

    void anyTextGivesDataOrAnError() {
        const QByteArrayList parts{",",     ",", ";", "\n", "\n", "\"",     "1", "2.5",
                                   "1,234", "a", "b", "NA", " ",  "1/2/03", "-", "\t"};
        int learnt = 0;
        for (std::uint64_t seed = 0; seed < 1500; ++seed) {
            Random random{seed};
            QByteArray text;
            for (int i = random.below(60); i > 0; --i) {
                text += seed % 2 == 0 ? parts[random.below(16)]
                                      : parts[6 + random.below(9)] + (i % 3 == 1 ? '\n' : ';');
            }
            std::ignore = errorOf([&] {
                const TablePointer data = dataOf(text, {.task = seed % 3 == 0 ? "ratings" : "table"});
                learnt +=
                    data->inputs.rows == data->sheet->rowCount() && !data->validation.empty() ? 1 : -1000;
            });
        }
        QCOMPARE_GT(learnt, 100);
    }
};

PUPIL_SUITE(TableTest);

} // namespace

#include "table_test.moc"
