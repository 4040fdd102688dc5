#include "core/export/snippets.h"

#include <QFileInfo>

namespace pupil {
namespace {

/// Any text as a string that Python and C++ both read back as it is.
QString literal(const QString& text) {
    QString escaped;
    for (const QChar c : text) {
        if (c == u'"' || c == u'\\') {
            escaped += u'\\';
        }
        escaped += c < u' ' ? QString("\\%1").arg(int{c.unicode()}, 3, 8, u'0') : QString(c);
    }
    return u'"' + escaped + u'"';
}

QString pathLiteral(const QString& path) {
    return literal(QFileInfo(path).absoluteFilePath());
}

/// Leaves `pixels`: RGB from 0 to 1, as 1 x 3 x size x size.
QString pythonReading(const Framing& framing) {
    const QString fitting =
        framing.resize == Resize::Squish
            ? fill("    picture = picture.resize((%1, %1), Image.BILINEAR)\n", framing.size)
            : fill(R"(    side = %2(picture.size)
    w, h = (max(1, min(n, round(n * %1 / side))) for n in picture.size)
    x, y = w * side / picture.width / 2, h * side / picture.height / 2
    middle = (w / 2 - x, h / 2 - y, w / 2 + x, h / 2 + y)
    picture = picture.resize((w, h), Image.BILINEAR)
    picture = picture.transform((%1, %1), Image.EXTENT, middle, Image.BILINEAR)
)",
                   framing.size, framing.resize == Resize::Crop ? "min" : "max");
    return R"(for path in sys.argv[1:]:
    rgba = ImageOps.exif_transpose(Image.open(path)).convert("RGBA")
    picture = Image.alpha_composite(Image.new("RGBA", rgba.size, "white"), rgba).convert("RGB")
)" + fitting +
           "    pixels = np.asarray(picture, np.float32).transpose(2, 0, 1)[None] / 255\n";
}

QString pythonAnswer(const ModelCard& card) {
    return card.threshold
               ? fill("    print(path, *(c for c, p in zip(classes, probabilities) if p >= %1), "
                      "sep=\"\\t\")\n",
                      QString::number(*card.threshold))
               : "    print(path, classes[probabilities.argmax()], probabilities.max(), sep=\"\\t\")\n";
}

QString cppFitting(Resize resize) {
    switch (resize) {
    case Resize::Crop:
        return R"(        const int side = std::min(picture.cols, picture.rows);
        picture = picture({(picture.cols - side) / 2, (picture.rows - side) / 2, side, side});
)";
    case Resize::Pad:
        return R"(        const int wider = std::max(0, picture.rows - picture.cols) / 2;
        const int higher = std::max(0, picture.cols - picture.rows) / 2;
        cv::copyMakeBorder(picture, picture, higher, higher, wider, wider, cv::BORDER_CONSTANT);
)";
    default:
        return {};
    }
}

} // namespace

QString pythonForOnnx(const ModelCard& card, const QString& path, std::optional<int> batchSize) {
    return fill(R"(# pip install onnxruntime pillow
import json, sys
import numpy as np, onnxruntime
from PIL import Image, ImageOps

model = onnxruntime.InferenceSession(%1)
classes = json.loads(model.get_modelmeta().custom_metadata_map["classes"])
%2    probabilities = model.run(None, {"pictures": pixels%3})[0][0]
%4)",
                pathLiteral(path), pythonReading(card.framing),
                batchSize > 1 ? fill(".repeat(%1, 0)", batchSize.value_or(1)) : QString(),
                pythonAnswer(card));
}

QString cppForOnnx(const ModelCard& card, const QString& path, std::optional<int> batchSize) {
    QStringList names;
    std::ranges::transform(card.classes, std::back_inserter(names), literal);
    const QString answer = card.threshold ? fill(R"(        std::cout << argv[i];
        for (int c = 0; c < out.cols; ++c)
            if (p[c] >= %1) std::cout << '\t' << classes[c];
        std::cout << '\n';
)",
                                                 QString::number(*card.threshold))
                                          : R"(        const float* best = std::max_element(p, p + out.cols);
        std::cout << argv[i] << '\t' << classes[best - p] << '\t' << *best << '\n';
)";
    return fill(R"(// Link opencv_core, opencv_imgproc, opencv_imgcodecs and opencv_dnn.
#include <iostream>
#include <opencv2/dnn.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

int main(int argc, char** argv) {
    const char* classes[] = {%1};
    cv::dnn::Net net = cv::dnn::readNetFromONNX(%2);
    for (int i = 1; i < argc; ++i) {
        cv::Mat picture = cv::imread(argv[i]);
%3        const double x = std::max(1.01, picture.cols / %4.0), y = std::max(1.01, picture.rows / %4.0);
        cv::GaussianBlur(picture, picture, {}, std::sqrt((x * x - 1) / 12), std::sqrt((y * y - 1) / 12));
        cv::resize(picture, picture, {%4, %4}, 0, 0, std::min(x, y) > 1.01 ? cv::INTER_AREA : cv::INTER_LINEAR);
        net.setInput(cv::dnn::blobFromImages(std::vector<cv::Mat>(%5, picture), 1 / 255.0, {}, {}, true));
        const cv::Mat out = net.forward();
        const float* p = out.ptr<float>();
%6    }
}
)",
                names.join(", "), pathLiteral(path), cppFitting(card.framing.resize), card.framing.size,
                batchSize.value_or(1), answer);
}

QString pythonForWeights(const ModelCard& card, const QString& path) {
    const QString network =
        card.head == Head::Plain
            ? fill("model = timm.create_model(\"%1\", num_classes=len(classes))\n", card.backbone)
            : fill(R"(model = timm.create_model("%1", num_classes=0, global_pool="")
nn, wide = torch.nn, 2 * model.num_features
model.head = nn.Sequential(nn.BatchNorm1d(wide), nn.Dropout(), nn.Linear(wide, 512, False), nn.ReLU(),
                           nn.BatchNorm1d(512), nn.Dropout(), nn.Linear(512, len(classes), False))
model.register_forward_hook(lambda m, _, y: m.head(torch.cat([y.amax((2, 3)), y.mean((2, 3))], 1)))
)",
                   card.backbone);
    return fill(R"(# pip install timm
import json, sys
import numpy as np, timm, torch
from PIL import Image, ImageOps
from safetensors import safe_open

file = safe_open(%1, "pt")
classes, mean, std = (json.loads(file.metadata()[key]) for key in ("classes", "mean", "std"))
%2model.load_state_dict({name: file.get_tensor(name) for name in file.keys()})
model.eval().requires_grad_(False)
%3    pixels = (torch.tensor(pixels) - torch.tensor(mean).view(3, 1, 1)) / torch.tensor(std).view(3, 1, 1)
    probabilities = model(pixels)[0].%4.numpy()
%5)",
                pathLiteral(path), network, pythonReading(card.framing),
                card.threshold ? "sigmoid()" : "softmax(0)", pythonAnswer(card));
}

} // namespace pupil
