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

QString borderOf(Resize resize) {
    return resize == Resize::Pad ? "BORDER_CONSTANT" : "BORDER_REFLECT";
}

QString pathLiteral(const QString& path) {
    return literal(QFileInfo(path).absoluteFilePath());
}

// Both languages resize step for step as Pipeline and shrink() do: any simpler way changes more than one
// answer in a hundred. `x` and `y` are the shownPart().

/// Leaves `pixels`: RGB from 0 to 1, as 1 x 3 x size x size.
QString pythonReading(const Framing& framing) {
    const QString shown =
        framing.resize == Resize::Squish
            ? "1, 1"
            : fill("%1(1, h / w), %1(1, w / h)", framing.resize == Resize::Crop ? "min" : "max");
    return fill(R"(
def read(path, size=%1):  # as Pupil does, with the rule "%2"
    picture = Image.open(path)
    w, h = picture.size[::-1] if picture.getexif().get(274, 1) > 4 else picture.size
    picture.draft(None, ((3 * size + 1) // 2,) * 2)
    rgba = ImageOps.exif_transpose(picture).convert("RGBA")
    a = np.array(Image.alpha_composite(Image.new("RGBA", rgba.size, "white"), rgba).convert("RGB"))
    x, y = %3
    to = np.clip([round(size / x), round(size / y)], 1, a.shape[1::-1])
    while any(large := a.shape[1::-1] >= 4 * to):
        a = cv2.resize(a, a.shape[1::-1] // (1 + large), interpolation=cv2.INTER_AREA)
    sigmas = np.sqrt(((a.shape[1::-1] / to) ** 2 - 1) / 12)
    a = cv2.sepFilter2D(a, -1, *(cv2.getGaussianKernel(2 * int(np.ceil(2.5 * s)) + 1, s) for s in sigmas))
    step = to * (x, y) / size
    place = np.c_[np.diag(step), (to - 1 - step * (size - 1)) / 2]
    a = cv2.warpAffine(cv2.resize(a, to, interpolation=cv2.INTER_AREA), place, (size, size),
                       flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=cv2.%4)
    return a.transpose(2, 0, 1)[None].astype(np.float32) / 255

for path in sys.argv[1:]:
    pixels = read(path)
)",
                framing.size, keyOf(resizeChoices, framing.resize), shown, borderOf(framing.resize));
}

QString pythonAnswer(const ModelCard& card) {
    if (card.scale) {
        return "    print(path, outputs[0], sep=\"\\t\")\n";
    }
    return card.threshold ? fill("    print(path, *(c for c, p in zip(classes, outputs) if p >= %1), "
                                 "sep=\"\\t\")\n",
                                 QString::number(*card.threshold))
                          : "    print(path, classes[outputs.argmax()], outputs.max(), sep=\"\\t\")\n";
}

QString cppAnswer(const ModelCard& card) {
    if (card.scale) {
        return R"(        std::cout << argv[i] << '\t' << p[0] << '\n';
)";
    }
    return card.threshold ? fill(R"(        std::cout << argv[i];
        for (int c = 0; c < out.cols; ++c)
            if (p[c] >= %1) std::cout << '\t' << classes[c];
        std::cout << '\n';
)",
                                 QString::number(*card.threshold))
                          : R"(        const float* best = std::max_element(p, p + out.cols);
        std::cout << argv[i] << '\t' << classes[best - p] << '\t' << *best << '\n';
)";
}

/// Leaves `model`, which takes `weights`.
QString timmNetwork(const ModelCard& card) {
    const Backbone& backbone = backboneNamed(card.backbone);
    const bool concatenates = backbone.isPlain && card.head == Head::ConcatPool;
    QString options = concatenates ? R"(num_classes=0, global_pool="")" : "num_classes=len(classes)";
    QString lines;
    if (const int patch = backbone.patch; patch > 0) {
        options += fill(", img_size=%1, dynamic_img_size=True, dynamic_img_pad=True",
                        (card.framing.size + patch - 1) / patch * patch);
        lines = "weights[\"pos_embed\"] = timm.layers.resample_abs_pos_embed(weights[\"pos_embed\"], "
                "model.patch_embed.grid_size, antialias=False)\n";
    }
    if (card.head == Head::ConcatPool) {
        lines += fill(R"(nn, wide = torch.nn, %1
head = nn.Sequential(nn.BatchNorm1d(wide), nn.Dropout(), nn.Linear(wide, 512, False), nn.ReLU(),
                     nn.BatchNorm1d(512), nn.Dropout(), nn.Linear(512, len(classes), False))
)",
                      concatenates ? "2 * model.num_features" : "model.get_classifier().in_features");
        lines += concatenates ? R"(model.head = head
model.register_forward_hook(lambda m, _, y: m.head(torch.cat([y.amax((2, 3)), y.mean((2, 3))], 1)))
)"
                              : "model.set_submodule(model.default_cfg[\"classifier\"], head)\n";
    }
    return fill("model = timm.create_model(\"%1\", %2)\n", backbone.timmName, options) + lines;
}

QString cppReading(const Framing& framing) {
    const QString shown =
        framing.resize == Resize::Squish
            ? "x = 1, y = 1"
            : fill("x = std::%1(1., 1. * a.rows / a.cols), y = std::%1(1., 1. * a.cols / a.rows)",
                   framing.resize == Resize::Crop ? "min" : "max");
    return fill(R"(cv::Mat load(const char* path, int size = %1) { // as Pupil does, with the rule "%2"
    cv::Mat a = cv::imread(path);
    const double %3;
    int scale = 1; // a large JPEG is decoded smaller
    while (scale < 8 && std::min(a.cols, a.rows) >= 2 * scale * ((3 * size + 1) / 2)) scale *= 2;
    if (scale > 1 && std::ifstream(path).get() == 0xff) a = cv::imread(path, cv::IMREAD_COLOR | 8 * scale);
    const int w = std::clamp(cvRound(size / x), 1, a.cols), h = std::clamp(cvRound(size / y), 1, a.rows);
    while (a.cols >= 4 * w || a.rows >= 4 * h)
        cv::resize(a, a, {a.cols >> (a.cols >= 4 * w), a.rows >> (a.rows >= 4 * h)}, 0, 0, cv::INTER_AREA);
    const auto blur = [](double ratio) {
        const double sigma = std::sqrt((ratio * ratio - 1) / 12);
        return cv::getGaussianKernel(2 * cvCeil(2.5 * sigma) + 1, sigma);
    };
    cv::sepFilter2D(a, a, -1, blur(1. * a.cols / w), blur(1. * a.rows / h));
    cv::resize(a, a, {w, h}, 0, 0, cv::INTER_AREA);
    const double u = w * x / size, v = h * y / size;
    const cv::Matx23d place(u, 0, (w - 1 - u * (size - 1)) / 2, 0, v, (h - 1 - v * (size - 1)) / 2);
    cv::warpAffine(a.clone(), a, place, {size, size}, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::%4);
    return a;
}
)",
                framing.size, keyOf(resizeChoices, framing.resize), shown, borderOf(framing.resize));
}

} // namespace

QString pythonForOnnx(const ModelCard& card, const QString& path, std::optional<int> batchSize) {
    return fill(R"(# pip install onnxruntime opencv-python pillow
import json, sys
import cv2, numpy as np, onnxruntime
from PIL import Image, ImageOps

model = onnxruntime.InferenceSession(%1)
classes = json.loads(model.get_modelmeta().custom_metadata_map["classes"])
%2    outputs = model.run(None, {"pictures": pixels%3})[0][0]
%4)",
                pathLiteral(path), pythonReading(card.framing),
                batchSize > 1 ? fill(".repeat(%1, 0)", batchSize.value_or(1)) : QString(),
                pythonAnswer(card));
}

QString cppForOnnx(const ModelCard& card, const QString& path, std::optional<int> batchSize) {
    QStringList names;
    std::ranges::transform(card.classes, std::back_inserter(names), literal);

    return fill(R"(// C++17. Link opencv_core, opencv_imgproc, opencv_imgcodecs and opencv_dnn.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <opencv2/dnn.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

%1
int main(int argc, char** argv) {
    const char* classes[] = {%2};
    cv::dnn::Net net = cv::dnn::readNetFromONNX(%3);
    for (int i = 1; i < argc; ++i) {
        net.setInput(cv::dnn::blobFromImages(std::vector<cv::Mat>(%4, load(argv[i])), 1 / 255., {}, {}, true));
        const cv::Mat out = net.forward();
        const float* p = out.ptr<float>();
%5    }
}
)",
                cppReading(card.framing), names.join(", "), pathLiteral(path), batchSize.value_or(1),
                cppAnswer(card));
}

QString pythonForWeights(const ModelCard& card, const QString& path) {
    const QString squashing = card.threshold ? ".sigmoid()" : ".softmax(0)";
    return fill(
        R"(# pip install timm opencv-python
import json, sys
import cv2, numpy as np, timm, torch
from PIL import Image, ImageOps
from safetensors import safe_open

file = safe_open(%1, "pt")
classes, mean, std = (json.loads(file.metadata()[key]) for key in ("classes", "mean", "std"))
weights = {name: file.get_tensor(name) for name in file.keys()}
%2model.load_state_dict(weights)
model.eval().requires_grad_(False)
%3    pixels = (torch.tensor(pixels) - torch.tensor(mean).view(3, 1, 1)) / torch.tensor(std).view(3, 1, 1)
    outputs = model(pixels)[0]%4.numpy()
%5)",
        pathLiteral(path), timmNetwork(card), pythonReading(card.framing),
        card.scale
            ? R"(.mul(float(file.metadata()["value_deviation"])).add(float(file.metadata()["value_mean"])))"
            : squashing,
        pythonAnswer(card));
}

} // namespace pupil
