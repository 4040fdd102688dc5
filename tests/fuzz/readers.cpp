#include "tests/fuzz/readers.h"

#include "core/annotations/box_readers.h"
#include "core/annotations/box_writers.h"
#include "core/annotations/masks.h"
#include "core/annotations/run_lengths.h"
#include "core/base/files.h"
#include "core/imaging/decode.h"
#include "core/imaging/mask_file.h"
#include "core/labels/boxes/box_search.h"
#include "core/labels/label_file.h"
#include "core/labels/masks/mask_values.h"
#include "core/nn/safetensors.h"
#include "core/runs/train.h"
#include "core/tabular/workbook.h"
#include "core/task/model_file.h"
#include "core/task/table_task.h"
#include "core/tasks/detect/card.h"
#include "core/tasks/segment/stitching.h"
#include "core/tasks/tabular/predictor.h"
#include "core/vision/model_card.h"
#include "tests/support/archives.h"
#include "tests/support/instrument_files.h"

#include <QJsonDocument>
#include <QTemporaryFile>

#include <ATen/ops/ones.h>

namespace pupil::test {
namespace {

const QStringList paths{"train/cat/cat_1.jpg", "train/dog/dog 2.png", "valid/cat/sea+sun_3.JPG",
                        "test/4.jpg"};

void require(bool condition) {
    if (!condition) {
        throw std::logic_error("The reader took the input, and its result is unsound");
    }
}

FuzzedReader tensorReader() {
    const TensorFile file{.tensors = {{"a.weight", at::ones({2, 3})},
                                      {"b", at::ones({}, at::kLong)},
                                      {"c", at::ones({0, 2}, at::kHalf)}},
                          .metadata = {{"format", "pt"}}};
    return {.examples = {serialiseTensors(file)}, .read = [](const QByteArray& bytes) {
                const QByteArray again = serialiseTensors(parseTensors(bytes));
                require(serialiseTensors(parseTensors(again)) == again);
            }};
}

FuzzedReader imageModelReader() {
    const ModelCard plain{
        .backbone = "resnet18", .classes = {"cat", "dog"}, .provenance = {.fingerprint = "1f"}};
    ModelCard tiled = plain;
    tiled.framing = {.size = 64,
                     .height = 32,
                     .region = {0, 0, 0.5, 1},
                     .tile = 64,
                     .exposure = {.range = IntensityRange{100, 4000}, .channels = {4, 0, 1}}};
    tiled.threshold = 0.5;
    ModelCard number{.backbone = "dinov2-small", .classes = {"age"}, .scale = Scale()};
    FuzzedReader reader{.read = [](const QByteArray& bytes) {
        const ModelCard card =
            cardFromMetadata({{"pupil_version", "5"}, {"pupil", QString::fromUtf8(bytes)}});
        require(!card.classes.isEmpty() && card.temperature > 0);
        std::ignore = card.framing.tile > 0 ? card.framing.tilesIn({640, 480}) : QList<QRect>();
        std::ignore = regionIn(card.framing.region, {640, 480});
        std::ignore = toMetadata(card);
    }};
    for (const ModelCard& card : {plain, tiled, number}) {
        reader.examples << toMetadata(card)["pupil"].toString().toUtf8();
    }
    return reader;
}

/// The input is the description of a model whose tensors stay.
FuzzedReader rowModelReader(const QByteArray& table, const TableChoices& choices) {
    const Folder files;
    Job job;
    const TablePointer rows = makeTableData(readSheet(files.put("rows.csv", table), job), choices, job);
    const Settings settings =
        withJson(Settings(), {{"task", rows->choices.task}, {"epochs", 1}, {"factors", 2}});
    const TrainingResult result =
        trainModel(tableData(rows), settings, files.filePath("run"), job, [](const Event& /*event*/) {});
    const TensorFile sound = parseTensors(readTensorFile(result.modelPath));
    return {.examples = {sound.metadata["pupil"].toString().toUtf8()},
            .read = [sound](const QByteArray& bytes) {
                TensorFile file = sound;
                file.metadata["pupil"] = QString::fromUtf8(bytes);
                const std::unique_ptr<Predictor> opened = modelFrom(serialiseTensors(file));
                const auto& model = dynamic_cast<const TableModel&>(*opened);
                QStringList cells;
                std::ranges::transform(model.card().encoder.fields, std::back_inserter(cells), &Field::usual);
                Job asking;
                require(model.answer(cells, asking).labels.size() == 1);
            }};
}

FuzzedReader labelReader() {
    return {
        .examples =
            {"file,label,is_valid\ncat_1.jpg,cat,0\n\"dog 2.png\",\"dog;pet\",1\n",
             "\xEF\xBB\xBFMy labels\r\n\r\nimage;cat;dog\r\ntrain\\cat\\cat_1;1;0\r\n4.jpg;0;1\r\n",
             "sep=\t\ncat_1.jpg\tsea sun\n4.jpg\tsun\n", "2\ncat dog\ncat_1.jpg 1 -1\ndog 2.png -1 1\n",
             "annotation_id,annotator,choice,image\n1,1,a,/data/upload/1/0a1b2c3d-4.jpg\n2,2,b,4.0E+00\n"},
        .read = [folder = std::make_shared<Folder>(), dataset = datasetOf(paths)](const QByteArray& bytes) {
            Job job;
            const LabelFile table = readLabelFiles({folder->put("labels.csv", bytes)}, dataset, {}, job);
            require(std::ranges::all_of(table.entries.keys(),
                                        [&](int id) { return dataset.find(id) != nullptr; }));
            std::ignore = table.warnings();
        }};
}

FuzzedReader boxReader() {
    const BoxedImage image{
        .name = "cat_1.jpg",
        .size = {64, 48},
        .boxes = {{.area = {1, 2, 30, 20}}, {.label = 1, .area = {9, 9, 5, 5}, .isCrowd = true}}};
    const QStringList classes{"cat", "dog"};
    Dataset dataset = datasetOf(paths);
    for (Item& item : dataset.items) {
        item.size = image.size;
    }
    return {
        .examples =
            {vocText(image, classes), yoloText(image), cocoText({image}, classes, BoxScores::Omitted),
             yoloDescriptionText({.names = {{0, "cat"}}, .splits = {{"val", {"valid"}}}}),
             R"({"shapes":[{"label":"a","shape_type":"circle","points":[[9,9],[5,5]]}],"imageWidth":32,"imageHeight":24})",
             R"(<a><image name="4.jpg"><polygon label="a" points="1,2;30,4;5,20"/></image></a>)",
             "file,class,xmin,ymin,xmax,ymax\ncat_1.jpg,cat,1,2,30,20\n4.jpg,,,,,\n"},
        .read = [folder = std::make_shared<Folder>(), dataset](const QByteArray& bytes) mutable {
            dataset.root = folder->path();
            const QStringList files{"cat_1.xml", "cat_1.json", "cat_1.txt", "data.yaml", "boxes.csv"};
            for (const QString& name : files) {
                QFile file(folder->filePath(name)); // put() would wait for the disk
                require(file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size());
            }
            for (const char* format : {"pascal-voc", "cvat", "labelme", "coco", "yolo", "box-table"}) {
                Job job;
                dataset.annotations.shapes.format = format;
                for (const Decision& entry : findBoxes(files, dataset, job).entries) {
                    require(std::ranges::all_of(entry.objects.boxes, [](const NamedBox& box) {
                        return !box.name.isEmpty() && QRectF(-1e-6, -1e-6, 64.01, 48.01).contains(box.area);
                    }));
                }
            }
            if (bytes.contains("<annotation")) {
                std::ignore = readVoc(bytes); // the search names a damaged file, and this refuses it
            }
        }};
}

/// Of outlines, and of the masks that a project or a run stores.
FuzzedReader outlineReader() {
    const Box cell = boxAround(maskOfPolygon({{2, 3}, {40, 9}, {20, 30}}, {64, 48}), 0);
    return {
        .examples =
            {cocoText({{.name = "cat_1.jpg", .size = {64, 48}, .boxes = {cell}}}, {"cat"},
                      BoxScores::Omitted),
             R"({"images":[{"id":1}],"annotations":[{"image_id":1,"category_id":1,"segmentation":[[1,2,30,4,5,20]]}]})",
             QJsonDocument(QJsonObject{{"stored", toJson(cell.mask)}}).toJson(QJsonDocument::Compact)},
        .read = [](const QByteArray& bytes) {
            const QRect whole(0, 0, 64, 48);
            for (const BoxRecord& record : readCoco(bytes)) {
                for (const Outline& outline : record.outlines) {
                    const Mask mask = maskFromRunLengths(outline.runLengths, whole.size())
                                          .value_or(maskOfPolygon(outline.polygons.value(0), whole.size()));
                    require(within(mask, whole) == mask);
                }
            }
            const Mask stored = maskFromJson(QJsonDocument::fromJson(bytes)["stored"]);
            require(without(stored, stored).isEmpty());
        }};
}

FuzzedReader maskFileReader() {
    const cv::Mat1b numbers = cv::Mat1b({2, 3}, {0, 1, 1, 2, 0, 255});
    return {.examples = {encodeMask({.values = numbers}),
                         encodeMask({.values = numbers, .palette = {0, 0xff0000, 0x00ff00}})},
            .read = [folder = std::make_shared<Folder>()](const QByteArray& bytes) {
                QFile file(folder->filePath("mask.png"));
                require(file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size() && file.flush());
                QList<MaskValue> usual;
                const MaskAreas own = areasInFile(file.fileName(), usual);
                qint64 area = 0;
                std::ranges::for_each(own.areas | std::views::values,
                                      [&](const Mask& mask) { area += areaOf(mask); });
                require(area == qint64{own.size.width()} * own.size.height());
            }};
}

FuzzedReader segmenterReader() {
    const SegmenterCard card{.backbone = "resnet18",
                             .classes = {"sky"},
                             .values = {{.number = 3}},
                             .framing = {.size = 64, .resize = Resize::Pad, .tile = 96, .overlap = 6}};
    return {.examples = {QJsonDocument(toJson(card)).toJson(QJsonDocument::Compact)},
            .read = [](const QByteArray& bytes) {
                qint64 area = 0;
                for (const MaskWindow& window :
                     maskWindowsIn({1640, 480}, segmenterCardFrom(QJsonDocument::fromJson(bytes).object()))) {
                    area += qint64{window.core.width()} * window.core.height();
                }
                require(area == qint64{1640} * 480);
            }};
}

FuzzedReader detectorReader() {
    DetectorCard card{.backbone = "resnet18",
                      .classes = {"cat"},
                      .framing = {.size = 64, .resize = Resize::Pad, .tile = 96, .overlap = 20}};
    card.sameScale = card.framing;
    return {.examples = {QJsonDocument(toJson(card)).toJson(QJsonDocument::Compact)},
            .read = [](const QByteArray& bytes) {
                const DetectorCard own = detectorCardFrom(QJsonDocument::fromJson(bytes).object());
                require(own.framing.tile == 0 || !own.framing.tilesIn({640, 480}).isEmpty());
                require(detectorCardFrom(toJson(own)).classes == own.classes);
            }};
}

/// The input's lines are a kind, a regex, a delimiter, a group regex and a further path.
FuzzedReader ruleReader() {
    return {.examples = {"c\n^(.+)_\\d+\\.\\w+$\n+\n_(\\d)\na/b_5.jpg",
                         "h\n\\\\([^\\\\/]+)/(?:x|(c))\n\n\ntrain/x/y.png",
                         "a\n\n \n^[^/]+\nvalid/a b/1.jpg"},
            .read = [](const QByteArray& bytes) {
                const QStringList lines = QString::fromUtf8(bytes).split(u'\n');
                const int choice = bytes.isEmpty() ? 0 : static_cast<uchar>(bytes[0]) ^ 'a';
                const LabelRule rule{.kind = labelKindChoices.at(choice % labelKindChoices.size()).value,
                                     .pattern = lines.value(1),
                                     .delimiter = lines.value(2),
                                     .everyMatch = choice > 4};
                const Dataset dataset =
                    datasetOf(paths + lines.mid(4, 1), {.labels = rule, .groupPattern = lines.value(3)});
                for (const Item& item : dataset.items) {
                    require(item.capture.start >= 0 &&
                            item.capture.start + item.capture.length <= item.path.size());
                    require(!dataset.namesOf(item.labels).contains(QString()));
                }
            }};
}

/// A sheet's XML, and after a line break the shared strings. Damage to the zip would not get past its
/// checksum.
FuzzedReader workbookReader() {
    return {.examples =
                {"<row r='2'><c t='s'><v>0</v></c><c r='C2' t='inlineStr'><is><t>b</t></is></c></row><row><c "
                 "s='2'><v>45352.5</v></c><c r='C3' t='b'><v>1</v></c></row>\n<si><r><t>a</t></r></si>"},
            .read = [folder = std::make_shared<Folder>()](const QByteArray& bytes) {
                const QByteArrayList parts = bytes.split('\n');
                Job job;
                for (const Worksheet& sheet : readWorkbook(
                         folder->put("book.xlsx", workbookOf({{"a", parts.first()}}, parts.value(1))), job)) {
                    require(std::ranges::all_of(sheet.rows, [&](const CsvRow& row) {
                        return row.cells.size() == sheet.rows.first().cells.size();
                    }));
                }
            }};
}

FuzzedReader tableReader() {
    return {.examples = {doseTable(12),
                         "Title\n\nday;mass;kind\n" +
                             QByteArray("13.02.2020;1.000,5;\"a\nb\"\n14.02.2020;n/a;c\n").repeated(6) +
                             "15.02.2020;2;c\n"},
            .read = [folder = std::make_shared<Folder>()](const QByteArray& bytes) {
                Job job;
                const SheetPointer sheet = readSheet(folder->put("table.csv", bytes), job);
                const TablePointer table = makeTableData(sheet, {.target = sheet->names.last()}, job);
                // A number may be missing, which the network is told by a NaN. A category has a row for that.
                cv::Mat numbers = table->inputs.colRange(table->encoder.categoryCount(), table->inputs.cols);
                if (!numbers.empty()) {
                    cv::patchNaNs(numbers);
                }
                require(cv::checkRange(table->inputs));
            }};
}

FuzzedReader instrumentReader() {
    const auto folder = std::make_shared<Folder>();
    const cv::Mat plane(2, 3, CV_16U, cv::Scalar(500));
    FuzzedReader reader{.examples = {dicomOf(dicomImage(plane))}, .read = [folder](const QByteArray& bytes) {
                            QTemporaryFile file(folder->filePath("image")); // put() would wait for the disk
                            require(file.open() && file.write(bytes) == bytes.size() && file.flush());
                            require(!surveyImage(file.fileName(), 8).pixels.empty());
                        }};
    for (const QByteArray& description :
         {omeOf({{R"(DimensionOrder="XYCZT" SizeZ="2")",
                  R"(<Channel Name="a"/><TiffData IFD="0" PlaneCount="2"/>)"}}),
          QByteArray("ImageJ=1\nimages=2\nchannels=2\nunit=um"),
          QByteArray(R"({"shape":[2,2,3],"axes":"TYX"})")}) {
        reader.examples << readFile(
            putTiff(*folder, "image", {{.pixels = plane, .description = description}, {.pixels = plane}}),
            1 << 20);
    }
    return reader;
}

} // namespace

const QMap<QString, FuzzedReader (*)()>& fuzzedReaders() {
    static const QMap<QString, FuzzedReader (*)()> readers{
        {"safetensors", tensorReader},
        {"image-model", imageModelReader},
        {"table-model", [] { return rowModelReader(doseTable(40), {.target = "verdict"}); }},
        {"ratings-model", [] { return rowModelReader(tasteTable(), {.task = "ratings"}); }},
        {"boxes", boxReader},
        {"detector", detectorReader},
        {"outlines", outlineReader},
        {"mask-files", maskFileReader},
        {"segmenter", segmenterReader},
        {"instruments", instrumentReader},
        {"labels", labelReader},
        {"rules", ruleReader},
        {"table", tableReader},
        {"workbook", workbookReader}};
    return readers;
}

} // namespace pupil::test
