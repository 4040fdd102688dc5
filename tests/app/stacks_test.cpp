#include "core/dataset/folds.h"
#include "core/dataset/stack_scan.h"
#include "core/dataset/stacks.h"
#include "core/imaging/decode.h"
#include "core/imaging/stack_part.h"
#include "core/labels/label_export.h"
#include "core/labels/label_file.h"
#include "core/project/intake.h"
#include "core/project/project.h"
#include "tests/support/processes.h"
#include "tests/support/recordings.h"
#include "tests/support/suite.h"

#include <QJsonArray>

using namespace pupil;
using namespace pupil::test;

namespace {

constexpr StackView eachSlice{.z = StackView::each};

int meanOf(const QString& name, const StackView& view = {}) {
    return cvRound(cv::mean(decodeImage(name, 0, {.stack = view}).pixels)[0]);
}

/// Of 2 slices at 2 times, and then of 3 slices. The planes are 10, 20 and so on.
QString putTwoSeries(const Folder& folder, const QString& path) {
    std::vector<cv::Mat> planes(7);
    for (int i = 0; i < 7; ++i) {
        planes[i] = cv::Mat(8, 8, CV_8U, cv::Scalar(10 + 10 * i));
    }
    return putRecording(folder, path, {{.z = 2, .t = 2}, {.z = 3}}, planes);
}

void putDimAndBrightStacks(const Folder& folder, int each) {
    for (int i = 0; i < each; ++i) {
        putSlices(folder, fill("dim/%1.tif", i), 30, i);
        putSlices(folder, fill("bright/%1.tif", i), 180, 100 + i);
    }
}

QStringList namesAndLabels(const Dataset& dataset) {
    QStringList lines;
    for (const Item& item : dataset.items) {
        lines << item.name() + u':' + dataset.namesOf(item.labels).join(u',') + (item.isAtHand() ? "" : "!");
    }
    return lines;
}

Ids idsOf(const Project& project, const QString& name) {
    return {std::ranges::find(project.dataset().items, name, &Item::name)->id};
}

/// Whether items with the same key have the same side.
bool keepsTogether(const Dataset& dataset, const auto& keyOf, const auto& sideOf) {
    QHash<QString, int> sides;
    return std::ranges::all_of(dataset.items, [&](const Item& item) {
        const int side = static_cast<int>(sideOf(item));
        return *sides.tryInsert(keyOf(item), side).iterator == side;
    });
}

class StacksTest : public QObject {
    Q_OBJECT
    Job m_job;

    void look(Project& project, const StackView& view) {
        DatasetRules rules = project.data().rules;
        rules.exposure.stack = view;
        project.setRules(rules, m_job);
        const Scan known = project.data().scan;
        project.adopt(scanWithParts(known.root, view, m_job, known), m_job);
    }

    Dataset viewed(const Folder& folder, const StackView& view) {
        return makeDataset(scanWithParts(folder.path(), view, m_job), {.exposure = {.stack = view}}, m_job);
    }

private Q_SLOTS:
    void aNamePicksAPartUnlessAFileHasIt() {
        const Folder folder;
        const QString file = putTwoSeries(folder, "a#1.tif");
        QCOMPARE(meanOf(file), 20);
        QCOMPARE(meanOf(file + "#z1t2"), 30);
        QCOMPARE(meanOf(file + "#z2", {.series = 1, .z = StackView::each}), 60);
        QCOMPARE(imagesIn(file, {.t = StackView::each}), QStringList({file + "#t1", file + "#t2"}));
        VERIFY_REFUSED(meanOf(file, eachSlice), Ambiguous, "\"a#1.tif#z1\"");
        const QString real = folder.put("a#1.tif#z2", encode({4, 4, CV_8U, cv::Scalar(99)}, ".png"));
        QCOMPARE(meanOf(real), 99);
        QCOMPARE(withoutPart(real), real);
    }

    void aViewDecidesTheItems() {
        const Folder folder;
        putTwoSeries(folder, "cells/a.tif");
        const auto means = [&](const StackView& view) {
            const Dataset dataset = viewed(folder, view);
            QStringList lines;
            for (const Item& item : dataset.items) {
                const QString file = dataset.fileOf(item);
                lines << fill("%1=%2%3", item.part, meanOf(file, view),
                              hashOfImage(file) == item.hash ? "" : "?");
            }
            return lines.join(u' ');
        };
        QCOMPARE(means({}), "=20");
        QCOMPARE(means({.z = 0, .t = 1}), "=30");
        QCOMPARE(means({.series = 1}), "=70");
        QCOMPARE(means({.t = StackView::each}), "#t1=20 #t2=40");
        QCOMPARE(means({.z = StackView::each, .t = StackView::each}), "#z1t1=10 #z2t1=20 #z1t2=30 #z2t2=40");
        QCOMPARE(means({.series = 1, .z = StackView::each, .t = StackView::each}),
                 "#s2z1=50 #s2z2=60 #s2z3=70");
        QCOMPARE(means({.z = 2}), "");
        QCOMPARE(viewed(folder, {.z = 2}).unreadable.value(0).path, "cells/a.tif#z3");
    }

    void noSplitOrFoldPartsAFileOrItsCopy() {
        const Folder folder;
        putDimAndBrightStacks(folder, 10);
        putSlices(folder, "dim/again.tif", 30, 0);
        const Scan scan = scanWithParts(folder.path(), eachSlice, m_job);
        const auto fileOf = [](const Item& item) { return toText(fileHashOf(item)); };
        for (quint32 seed = 0; seed < 20; ++seed) {
            const Dataset dataset =
                makeDataset(scan, {.seed = seed, .exposure = {.stack = eachSlice}}, m_job);
            QCOMPARE(dataset.total(), 63);
            QCOMPARE_GE(dataset.count(Split::Valid), 12);
            QVERIFY(keepsTogether(dataset, fileOf, std::mem_fn(&Item::split)));
            const auto folds = foldsOf(dataset, 4, m_job);
            QVERIFY(keepsTogether(
                dataset, fileOf, [&](const Item& item) { return folds[&item - dataset.items.constData()]; }));
        }
    }

    void labelsAndSidesSurviveAChangeOfView() {
        const Folder folder;
        putSlices(folder, "cat_1.tif", 30, 1);
        putSlices(folder, "dog_1.tif", 90, 2);
        {
            Project project(folder.path(), Project::Access::Edit, m_job);
            project.setRules(
                {.labels = LabelRule{.kind = LabelRule::Kind::NameRegex, .pattern = R"(^(.+)_\d+.tif$)"}},
                m_job);
            look(project, {});
            project.apply(edits::label(idsOf(project, "dog_1.tif"), "fox"), m_job);
            project.apply(edits::moveTo(idsOf(project, "dog_1.tif"), Split::Test), m_job);
            look(project, eachSlice);
            QCOMPARE(project.dataset().count(Split::Test), 3);
            project.apply(edits::label(idsOf(project, "cat_1.tif#z2"), "blur"), m_job);
            project.apply(edits::exclude(idsOf(project, "dog_1.tif#z3")), m_job);
            look(project, {.z = 1});
            QCOMPARE(namesAndLabels(project.dataset()), QStringList({"cat_1.tif:cat", "dog_1.tif:fox"}));
        }
        QVERIFY(QFile::rename(folder.filePath("cat_1.tif"), folder.filePath("cat_2.tif")));
        Project project(folder.path(), Project::Access::Edit, m_job);
        look(project, {});
        look(project, eachSlice);
        QCOMPARE(namesAndLabels(project.dataset()),
                 QStringList({"cat_2.tif#z1:cat", "cat_2.tif#z2:blur", "cat_2.tif#z3:cat", "dog_1.tif#z1:fox",
                              "dog_1.tif#z2:fox", "dog_1.tif#z3:fox!"}));
        const Folder outside;
        VERIFY_REFUSED(exportFolders(project.dataset(), outside.path(), m_job), Unsupported, "cat_2.tif");
        const Intake intake =
            takeIn({putSlices(outside, "new.tif", 150, 3)}, project.data().scan, m_job, eachSlice);
        project.add(intake, "owl", m_job);
        QCOMPARE(namesAndLabels(project.dataset()).filter(":owl").size(), 3);
        QCOMPARE(project.dataset().total(), 8);
    }

    void aRandomSplitHoldsInEveryView() {
        const Folder folder;
        putDimAndBrightStacks(folder, 10);
        Project project(folder.path(), Project::Access::Edit, m_job);
        look(project, eachSlice);
        project.settle();
        const QMap<QString, Split> sides = splitsOf(project.dataset());
        look(project, {});
        QCOMPARE(splitsOf(project.dataset()), sides);
    }

    void aLabelFileNamesFilesOrSlices() {
        const Folder folder;
        putSlices(folder, "a.tif", 30, 1);
        putSlices(folder, "b.tif", 90, 2);
        Project project(folder.path(), Project::Access::Look, m_job);
        look(project, eachSlice);
        const QString path =
            folder.put("labels.csv", QByteArray("file,label\na,cat\nb.tif,dog\nb.tif#z2,blur\n"));
        const LabelFile table = readLabelFiles({path}, project.dataset(), {}, m_job);
        QCOMPARE(table.warnings(), QStringList());
        project.apply(edits::importLabels(table), m_job);
        QCOMPARE(namesAndLabels(project.dataset()),
                 QStringList({"a.tif#z1:cat", "a.tif#z2:cat", "a.tif#z3:cat", "b.tif#z1:dog", "b.tif#z2:blur",
                              "b.tif#z3:dog"}));
        look(project, {});
        QCOMPARE(namesAndLabels(project.dataset()), QStringList({"a.tif:cat", "b.tif:dog"}));
    }

    void aLabelFileInTheFolderLabelsAllSlices() {
        const Folder folder;
        putSlices(folder, "a.tif", 30, 1);
        putSlices(folder, "b.tif", 90, 2);
        folder.put("labels.csv", QByteArray("file,label\na.tif,cat\nb.tif,dog\n"));
        Project project(folder.path(), Project::Access::Look, m_job);
        look(project, eachSlice);
        QCOMPARE(project.dataset().classNames(), QStringList({"cat", "dog"}));
        QCOMPARE(project.dataset().total(), 6);
    }

    void aPatientStaysOnOneSideUnlessAllHaveOneId() {
        QStringList paths;
        for (int i = 0; i < 100; ++i) { // the names suggest five groups that cut across the patients
            paths << fill("%1/IM-000%2-%3.dcm", i < 50 ? "sick" : "well", i % 5, i);
        }
        Scan scan = scanOf(paths);
        for (int i = 0; i < 100; ++i) {
            scan.images[i].depth.stack.patient = toText(i / 5);
            scan.images[i].copyGroup = 1 + i % 5; // and so do the looks
            scan.images[i].sketch = QByteArray::number(i);
        }
        for (quint32 seed = 0; seed < 10; ++seed) {
            const Dataset dataset = makeDataset(scan, {.seed = seed}, m_job);
            QCOMPARE(dataset.count(Split::Valid), 20);
            QVERIFY(keepsTogether(
                dataset, [](const Item& item) { return item.depth.stack.patient; },
                std::mem_fn(&Item::split)));
        }
        scan = scanOf(numbered("sick/%1.dcm", 10) + numbered("well/%1.dcm", 10));
        for (ScannedImage& image : scan.images) {
            image.depth.stack.patient = "anonymous";
        }
        const Dataset dataset = makeDataset(scan, {}, m_job);
        QCOMPARE(dataset.count(Split::Valid), 4);
        VERIFY_CONTAINS(dataset.splitWarnings.join(u' '), "same patient id");
    }

    void aModelOfSlicesAnswersForEachSlice() {
        const Folder folder;
        const Folder out;
        putDimAndBrightStacks(folder, 3);
        const Outcome trained =
            run({"train", folder.path(), "--z", "each", "--out", out.filePath("run"), "--weights", "none",
                 "--size", "32", "--epochs", "1", "--batch-size", "8", "--device", "cpu", "--threads", "1"});
        QVERIFY2(trained.status == 0, qPrintable(trained.errors));
        VERIFY_CONTAINS(trained.errors, "3 slices, each of which is an image");
        const QString model = trained.json["model"].toString();
        const QString file = folder.filePath("dim/0.tif");
        const QJsonValue answers = run({"predict", model, file, "--folders", out.filePath("sorted")}).json;
        QCOMPARE(answers["predictions"].toArray().size(), 3);
        QCOMPARE(answers["predictions"][2]["path"].toString(), file + "#z3");
        QCOMPARE(run({"evaluate", model, folder.path()}).json["confusion"],
                 trained.json["confusion"].toArray());
        VERIFY_COMMAND_REFUSED(run({"evaluate", model, folder.path(), "--z", "max"}), Mismatch, "--z");
        VERIFY_COMMAND_REFUSED(run({"preview", file + "#z1", "--out", file, "--overwrite"}), WouldOverwrite,
                               file);
    }
};

PUPIL_SUITE(StacksTest);

} // namespace

#include "stacks_test.moc"
