#include "core/base/random.h"
#include "core/dataset/proposal.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

using namespace pupil;
using namespace pupil::test;

namespace {

using Kind = LabelRule::Kind;

class LabelRuleTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void pathRegex_data() {
        QTest::addColumn<QString>("pattern");
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("label");
        int number = 0;
        for (const char* pattern :
             {R"(/([^/]+)_\d+.jpg$)", R"(\\([^\\]+)_\d+.jpg$)", R"([\\/](\w+)_\d+\.jpg$)"}) {
            for (const char* path :
                 {"images/great_pyrenees_12.jpg", R"(C:\pets\images\great_pyrenees_12.jpg)",
                  "great_pyrenees_12.jpg", "images/great_pyrenees_12.JPG"}) {
                QTest::addRow("separators %d", ++number) << pattern << path << "great_pyrenees";
            }
        }
        QTest::newRow("\\d is a digit") << R"((\w+)_\d\.jpg)" << "cat_d.jpg" << "";
        QTest::newRow("\\. is a full stop") << R"((\w+)\.jpg)" << "catxjpg" << "";
        QTest::newRow("a separator before d") << R"((\w+)\\dog)" << "pets/dog.jpg" << "pets";
        QTest::newRow("a separator before a digit") << R"((\w+)\\\d)" << "pets/7.jpg" << "pets";
        QTest::newRow("quoted separator") << R"(\Qa\b\E_(\w+))" << "a/b_cat.jpg" << "cat";
        QTest::newRow("\\w takes any script") << R"(^(\w+)_\d)" << "кошка_1.jpg" << "кошка";
        QTest::newRow("decomposed accents") << R"(^([^/]+)/)" << "cafe\u0301/1.jpg" << "caf\u00e9";
        QTest::newRow("letter case matters") << R"(^([A-Z]))" << "beagle_1.JPG" << "";
        QTest::newRow("the group that took part") << R"((cat)|(dog))" << "a/dog.jpg" << "dog";
        QTest::newRow("may mention the root") << R"(images/(\w+)_)" << "pug_1.jpg" << "pug";
        QTest::newRow("no label from above the root") << R"((cat|dog))" << "bird.jpg" << "";
    }
    void pathRegex() {
        QFETCH(const QString, pattern);
        QFETCH(const QString, path);
        QTEST(Labeller({.kind = Kind::PathRegex, .pattern = pattern}, "/home/catalogue/images").label(path),
              "label");
    }

    void eitherSeparatorGivesTheSameCapture() {
        Random random{3};
        const QStringList pieces{"/", "[^/]+", R"(\d)", R"(\w+)", R"(\.)", "d", ".*", "[/_]"};
        int matches = 0;
        for (int trial = 0; trial < 1000; ++trial) {
            const auto piece = [&] { return pieces[random.below(static_cast<int>(pieces.size()))]; };
            const QString pattern = QStringList{piece(), "(", piece(), ")", piece()}.join("");
            QString path;
            for (int i = 0; i < 10; ++i) {
                path += QStringView(u"/dw1._")[random.below(6)];
            }
            const QRegularExpressionMatch plain = QRegularExpression(pattern).match(path);
            if (plain.capturedLength(1) > 0) {
                const Labeller windows({.kind = Kind::PathRegex,
                                        .pattern = QString(pattern).replace("/", R"(\\)"),
                                        .isLiteral = true});
                const Capture expected{.start = plain.capturedStart(1), .length = plain.capturedLength(1)};
                QCOMPARE(windows.capture(path), expected);
                QCOMPARE(windows.capture(path.replace(u'/', u'\\')), expected);
                ++matches;
            }
        }
        QCOMPARE_GT(matches, 300);
    }

    void foldersAndNames() {
        const QString path = "train/dog/site 3/x_1.jpg";
        QCOMPARE(Labeller({}).label(path), "site 3");
        QCOMPARE(Labeller({}).label("x.jpg"), "");
        QCOMPARE(Labeller({.kind = Kind::FolderAtLevel, .level = 2}).label(path), "dog");
        QCOMPARE(Labeller({.kind = Kind::FolderAtLevel, .level = 4}).label(path), "");
        QCOMPARE(Labeller({.kind = Kind::NameRegex, .pattern = "^(.+)_"}).capture(path),
                 Capture({.start = 17, .length = 1}));
    }

    void badRulesAreExplained() {
        const QString path = QString(40, u'a') + ".jpg";
        const auto labelBy = [&](const QString& pattern) {
            return Labeller({.kind = Kind::PathRegex, .pattern = pattern}).label(path);
        };
        VERIFY_REFUSED(labelBy("([a-z"), Invalid, "\"([a-z\"", "character 5");
        VERIFY_REFUSED(labelBy("[a-z]+"), Invalid, "\"[a-z]+\"", R"(^(.+)_\d+)");
        VERIFY_REFUSED(labelBy("^(a+)+$"), Invalid, "\"^(a+)+$\"", path);
        VERIFY_REFUSED(Labeller({.kind = Kind::FolderAtLevel, .level = 0}), Invalid, "level 0");
    }

    void proposal_data() {
        QTest::addColumn<QStringList>("patterns");
        QTest::addColumn<QStringList>("classes");
        const QStringList both{"cat", "dog"};
        QTest::newRow("class folders") << QStringList{"cat/a_%1.jpg", "dog/b_%1.jpg"} << both;
        QTest::newRow("split, then class")
            << QStringList{"Train/cat/%1.jpg", "Train/dog/%1.jpg", "Val/cat/%1.jpg"} << both;
        QTest::newRow("class, then split")
            << QStringList{"cat/train/%1.jpg", "dog/train/%1.jpg", "cat/valid/%1.jpg"} << both;
        QTest::newRow("a folder below each class")
            << QStringList{"cat/images/%1.jpg", "dog/images/%1.jpg"} << both;
        QTest::newRow("underscores") << QStringList{"images/big_cat_%1.jpg", "images/dog_%1.jpg"}
                                     << QStringList{"big_cat", "dog"};
        QTest::newRow("dots, unlabelled test")
            << QStringList{"train/cat.%1.jpg", "train/dog.%1.jpg", "test/%1.jpg"} << both;
        QTest::newRow("renamed in Explorer") << QStringList{"cat (%1).JPG", "dog (%1).JPG"} << both;
        QTest::newRow("number first") << QStringList{"00%1_cat.png", "01%1_dog.png"} << both;
        QTest::newRow("a class called train")
            << QStringList{"car/%1.jpg", "train/%1.jpg"} << QStringList{"car", "train"};
        QTest::newRow("straight from a camera") << QStringList{"IMG_000%1.jpg"} << QStringList{};
    }
    void proposal() {
        QFETCH(const QStringList, patterns);
        QStringList paths;
        for (const QString& pattern : patterns) {
            paths += numbered(pattern, 6);
        }
        QTEST(datasetOf(paths).classNames(), "classes");
    }
};

PUPIL_SUITE(LabelRuleTest);

} // namespace

#include "label_rule_test.moc"
