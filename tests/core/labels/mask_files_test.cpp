#include "core/annotations/masks.h"
#include "core/base/files.h"
#include "core/dataset/layouts/layout.h"
#include "core/dataset/readiness.h"
#include "core/imaging/mask_file.h"
#include "core/labels/boxes/box_export.h"
#include "core/labels/masks/mask_export.h"
#include "core/task/data_source.h"
#include "tests/support/instrument_files.h"
#include "tests/support/objects.h"
#include "tests/support/suite.h"

#include <opencv2/imgproc.hpp>

using namespace pupil;
using namespace pupil::test;

namespace {

/// 64 x 48, with a square of 256 pixels and one of 128, each of a value, on a third.
cv::Mat squaresOf(int type, const cv::Scalar& ground, const cv::Scalar& first, const cv::Scalar& second) {
    cv::Mat values(48, 64, type, ground);
    values({8, 8, 16, 16}) = first;
    values({32, 24, 16, 8}) = second;
    return values;
}

QByteArray greyMask(int ground, int first, int second, const char* extension = ".png") {
    return encode(squaresOf(CV_8U, ground, first, second), extension);
}

class MaskFilesTest : public QObject {
    Q_OBJECT
    Job m_job;

    Dataset read(const DataOptions& options) {
        return DataSource(options, DataSource::Use::Read, m_job).images();
    }

    static void putImages(const Folder& folder, const QString& maskName, const QByteArray& mask) {
        for (int seed = 0; const char* name : {"a", "b", "c"}) {
            folder.put(fill("images/%1.png", name), noise({64, 48}, ++seed));
            if (!mask.isEmpty()) {
                folder.put(fill(maskName, name), mask);
            }
        }
    }

private Q_SLOTS:
    void masksAreRecognised_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* title, const QString& name, const QByteArray& bytes,
                            const QString& expected) { QTest::newRow(title) << name << bytes << expected; };
        const QString binary = "background 2688!; foreground 384!";
        const QString classes = "0 2688!; 1 256!; 3 128!";
        row("0 and 255", "masks/%1.png", greyMask(0, 255, 255), binary);
        row("0 and 1", "Masks/%1_mask.PNG", greyMask(0, 1, 1), binary);
        row("JPEG", "masks/%1.jpg", greyMask(0, 255, 255, ".jpg"), binary);
        cv::Mat soft;
        cv::GaussianBlur(squaresOf(CV_8U, 0, 255, 255), soft, {}, 0.7);
        row("soft", "masks/%1.png", encode(soft, ".png"), binary);
        row("classes", "masks/%1.tif", greyMask(0, 1, 3, ".tif"), classes);
        row("levels", "masks/%1.png", greyMask(0, 128, 255), "0 2688!; 128 256!; 255 128!");
        row("ignored", "masks/%1.png", greyMask(0, 1, 255), "background 2688!; foreground 256!");
        row("palette", "masks/%1.png",
            encodeMask({.values = squaresOf(CV_8U, 0, 1, 3), .palette = {0, 0x800000, 0x008000, 0x808000}}),
            classes);
        row("colours", "masks/%1.png",
            encode(squaresOf(CV_8UC3, {0, 0, 0}, {0, 0, 255}, {255, 0, 0}), ".png"),
            "#0000ff 128!; #ff0000 256!; 0 2688!");
        row("LabelMe", "images/%1.json",
            R"({"shapes":[{"label":"cat","points":[[8,8],[24,8],[24,24],[8,24]]},{"label":"__ignore__","points":[[0,40],[64,40],[64,48],[0,48]]}],"imagePath":"","imageWidth":64,"imageHeight":48})",
            "background 2304!; cat 256");
        row("YOLO", "labels/%1.txt", "0 0.125 0.25 0.375 0.25 0.375 0.5 0.125 0.5\n",
            "0 192; background 2880!");
    }
    void masksAreRecognised() {
        QFETCH(const QString, name);
        QFETCH(const QByteArray, bytes);
        const Folder folder;
        putImages(folder, name, bytes);
        const Dataset dataset = read({.path = folder.path()});
        QTEST(masksText(dataset, "images/b.png"), "expected");
        QCOMPARE(dataset.items.size(), 3);

        const Folder out;
        exportMasks(dataset, out.filePath("masks"), m_job);
        const Dataset again = read(
            {.path = folder.path(), .annotated = dataset.annotated, .maskFolder = out.filePath("masks")});
        const auto areasIn = [](const Dataset& own) {
            return masksText(own, "images/b.png").remove(QRegularExpression("[^; ]+ ")).split("; ");
        };
        QVERIFY(std::ranges::is_permutation(areasIn(again), areasIn(dataset)));
        if (dataset.annotated == AnnotationKind::Masks) {
            QVERIFY(maskValuesOf(again) == maskValuesOf(dataset));
        }
        putImages(out, {}, {});
        QVERIFY(QDir(out.filePath("masks")).removeRecursively());
        exportBoxes(dataset, BoxFormat::Coco, out.filePath("annotations.json"), m_job);
        QTEST(masksText(read({.path = out.path(), .annotated = dataset.annotated}), "images/b.png"),
              "expected");
    }

    void theTaskDecidesWhatAnObjectIs() {
        const auto textFor = [&](const QByteArray& bytes, AnnotationKind kind) {
            const Folder folder;
            putImages(folder, "masks/%1.png", bytes);
            return masksText(read({.path = folder.path(), .annotated = kind}), "images/a.png");
        };
        const QString objects = "background 2688!; object 128; object 256";
        QCOMPARE(textFor(greyMask(0, 255, 255), AnnotationKind::Instances), objects);
        QCOMPARE(textFor(greyMask(0, 1, 2), AnnotationKind::Instances), objects);
        QCOMPARE(textFor(greyMask(0, 1, 2), AnnotationKind::Masks), "0 2688!; 1 256!; 2 128!");
        QCOMPARE(textFor(encode(squaresOf(CV_16U, 0, 700, 40'000), ".png"), AnnotationKind::Instances),
                 objects);
    }

    void aFolderOfStrokesIsPairedByName() {
        const Folder folder;
        const Folder strokes;
        putImages(folder, {}, {});
        strokes.put("A_scribbles.png", greyMask(0, 1, 2));
        strokes.put("b.png", encode(cv::Mat1b(24, 32, uchar{1}), ".png"));
        putTiff(strokes, "c.tif",
                {{.pixels = squaresOf(CV_8U, 0, 1, 2)}, {.pixels = squaresOf(CV_8U, 0, 2, 1)}});
        strokes.put("z.png", greyMask(0, 1, 2));
        strokes.put("classes.txt", QByteArray("\xEF\xBB\xBFnothing\r\ncell\r\nground\r\n"));
        const Dataset dataset =
            read({.path = folder.path(), .maskFolder = strokes.path(), .ignoredValue = 0});
        QCOMPARE(masksText(dataset, "images/a.png") + masksText(dataset, "images/b.png"),
                 "cell 256!; ground 128!?");
        VERIFY_CONTAINS(dataset.labelWarnings.join(u' '), "b.png\", with 32 x 24 pixels in place of 64 x 48");
        VERIFY_CONTAINS(dataset.labelWarnings.join(u' '), "z.png");
        VERIFY_CONTAINS(dataset.labelWarnings.join(u' '), "c.tif: It is a stack");
        QCOMPARE(layoutOf(dataset).task, "segment");
    }

    void oneImageValidatesThoughEachHasAClassOfItsOwn() {
        const Folder folder;
        putImages(folder, {}, {});
        for (int value = 0; const char* name : {"a", "b", "c"}) {
            folder.put(fill("masks/%1.png", name), greyMask(0, 9, ++value));
        }
        QCOMPARE(read({.path = folder.path()}).count(Split::Valid), 1);
    }

    void paintingIsSavedBesideBoxes() {
        const Folder folder;
        putImages(folder, {}, {});
        const auto draw = [&](Project& project, AnnotationKind kind, const NamedBox& box) {
            project.setRules({.annotated = kind}, m_job);
            project.apply(edits::setBoxes(0, {.origin = Origin::Hand, .boxes = {box}}, "draw"), m_job);
        };
        {
            DataSource source({.path = folder.path()}, DataSource::Use::Change, m_job);
            std::ignore = source.images();
            source.project().saveAs(folder.filePath("own.pupil"));
            draw(source.project(), AnnotationKind::Boxes, {.name = "cat", .area = {1, 2, 3, 4}});
            draw(source.project(), AnnotationKind::Masks, boxAround(maskOf(QRect(5, 5, 6, 7)), "cat"));
            source.project().apply(edits::renameClass("cat", "dog"), m_job);
            source.project().apply(edits::markNoneOfThem({1}), m_job);
        }
        const Dataset dataset = read({.path = folder.filePath("own.pupil")});
        QCOMPARE(masksText(dataset, "images/a.png") + ", " + masksText(dataset, "images/b.png"),
                 "dog 42, background 3072!");
        QCOMPARE(boxesText(read({.path = folder.filePath("own.pupil"), .annotated = AnnotationKind::Boxes}),
                           "images/a.png"),
                 "dog 1,2,3,4");
    }

    void realSets_data() {
        QTest::addColumn<QString>("expected");
        QTest::newRow("camvid") << "segment 180 images, 12 classes, 0 objects";
        QTest::newRow("nuclei") << "instances 160 images, 2 classes, 5872 objects";
        QTest::newRow("nuclei-kaggle") << "instances 12 images, 2 classes, 257 objects";
    }
    void realSets() {
        SKIP_WITHOUT_REAL_DATA();
        const Dataset dataset = read({.path = realData(QTest::currentDataTag())});
        qsizetype objects = 0;
        for (const Item& item : dataset.items) {
            objects += std::ranges::count(item.boxes, false, &Box::isCrowd);
            QVERIFY(unknownIn(item.boxes, item.size).isEmpty());
        }
        QTEST(fill("%1 %2 images, %3 classes, %4 objects", layoutOf(dataset).task, dataset.total(),
                   dataset.classes.size(), objects),
              "expected");
        QVERIFY(!checkReadiness(dataset).obstacle);
    }
};

PUPIL_SUITE(MaskFilesTest);

} // namespace

#include "mask_files_test.moc"
