#include "core/export/snippets.h"

#include "core/export/reading_lines.h"
#include "core/imaging/channels.h"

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

/// Fills in, from %1: a 1 for each watched class and a 0 for each other, the threshold, the confidence for
/// being sure, and the word for not being so.
QString withPolicy(const QString& lines, const ModelCard& card) {
    QStringList marks(card.classes.size(), "0");
    for (const int label : card.policy.watched) {
        marks[label] = "1";
    }
    return fill(lines, marks.join(", "),
                QString::number(card.policy.hasGoal() ? card.policy.threshold : 2, 'g', 17),
                QString::number(card.policy.unsureBelow), literal(unsureLabel));
}

QString pythonAnswer(const ModelCard& card) {
    if (card.policy.isSet()) {
        return withPolicy(R"(    watched = np.array([%1], bool)
    best = np.where(watched == (outputs[watched].sum(dtype=float) >= %2), outputs, -1).argmax()
    print(path, classes[best] if outputs[best] >= %3 else %4, outputs[best], sep="\t")
)",
                          card);
    }
    if (card.scale) {
        return "    print(path, outputs[0], sep=\"\\t\")\n";
    }
    return card.threshold ? fill("    print(path, *(c for c, p in zip(classes, outputs) if p >= %1), "
                                 "sep=\"\\t\")\n",
                                 QString::number(*card.threshold))
                          : "    print(path, classes[outputs.argmax()], outputs.max(), sep=\"\\t\")\n";
}

QString cppAnswer(const ModelCard& card) {
    if (card.policy.isSet()) {
        return withPolicy(R"(        const bool watched[] = {%1};
        double suspicion = 0;
        for (int c = 0; c < out.cols; ++c) suspicion += watched[c] * p[c];
        int best = -1;
        for (int c = 0; c < out.cols; ++c)
            if (watched[c] == (suspicion >= %2) && (best < 0 || p[c] > p[best])) best = c;
        std::cout << argv[i] << '\t' << (p[best] >= %3 ? classes[best] : %4) << '\t' << p[best] << '\n';
)",
                          card);
    }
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

/// Turns `pixels` into a batch of the backbone's passes.
QString timmPasses(const Exposure& exposure) {
    const cv::Mat_<float> mix = mixOf(exposure);
    QStringList numbers;
    for (const float number : mix) {
        numbers << QString::number(number, 'g', 9);
    }
    return exposure.passes() == 1 ? QString()
                                  : fill(R"(    mix = np.float32([%1]).reshape(%2, -1)
    pixels = (np.tensordot(mix[:, :-1], pixels[0], 1) + mix[:, -1:, None] / 255).reshape(-1, 3, *pixels.shape[2:])
)",
                                         numbers.join(", "), mix.rows);
}

/// Leaves `model`, which takes `weights`.
QString timmNetwork(const ModelCard& card) {
    const Backbone& backbone = backboneNamed(card.backbone);
    const bool concatenates = backbone.isPlain && card.head == Head::ConcatPool;
    QString options = concatenates ? R"(num_classes=0, global_pool="")" : "num_classes=len(classes)";
    QString lines;
    if (const int patch = backbone.patch; patch > 0) {
        const auto padded = [patch](int side) { return (side + patch - 1) / patch * patch; };
        options += fill(", img_size=(%1, %2), dynamic_img_size=True, dynamic_img_pad=True",
                        padded(card.framing.rows()), padded(card.framing.size));
        lines = "weights[\"pos_embed\"] = timm.layers.resample_abs_pos_embed(weights[\"pos_embed\"], "
                "model.patch_embed.grid_size, antialias=False)\n";
    }
    const int passes = card.framing.exposure.passes();
    const QString width = (passes > 1 ? fill("%1 * ", passes) : QString()) +
                          (concatenates ? "2 * model.num_features" : "model.get_classifier().in_features");
    if (card.head == Head::ConcatPool) {
        lines += fill(R"(nn, wide = torch.nn, %1
head = nn.Sequential(nn.BatchNorm1d(wide), nn.Dropout(), nn.Linear(wide, 512, False), nn.ReLU(),
                     nn.BatchNorm1d(512), nn.Dropout(), nn.Linear(512, len(classes), False))
)",
                      width);
    } else if (passes > 1) {
        lines += fill("head = torch.nn.Linear(%1, len(classes))\n", width);
    }
    if (passes > 1) {
        lines += "head.register_forward_pre_hook(lambda _, x: x[0].reshape(1, -1))  # joins the passes\n";
    }
    if (card.head == Head::ConcatPool || passes > 1) {
        lines += concatenates ? R"(model.head = head
model.register_forward_hook(lambda m, _, y: m.head(torch.cat([y.amax((2, 3)), y.mean((2, 3))], 1)))
)"
                              : "model.set_submodule(model.default_cfg[\"classifier\"], head)\n";
    }
    return fill("model = timm.create_model(\"%1\", %2)\n", backbone.timmName, options) + lines;
}

} // namespace

QString pythonForOnnx(const ModelCard& card, const QString& path, std::optional<int> batchSize) {
    return fill(R"(# pip install onnxruntime opencv-python pillow%5
import json, sys
import cv2, numpy as np, onnxruntime
from PIL import Image, ImageOps

model = onnxruntime.InferenceSession(%1)
classes = json.loads(model.get_modelmeta().custom_metadata_map["classes"])
%2    outputs = model.run(None, {"pictures": pixels%3})[0][0]
%4)",
                pathLiteral(path), pythonReading(card.framing),
                batchSize > 1 ? fill(".repeat(%1, 0)", batchSize.value_or(1)) : QString(), pythonAnswer(card),
                pythonPackagesFor(card.framing));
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
        cv::Mat planes;
        cv::Size size;
        for (const cv::Mat& a : %4) {
            planes.push_back(cv::Mat(a.reshape(1, a.total()).t()));
            size = a.size();
        }
        planes.convertTo(planes, CV_32F, 1 / 255.);
        net.setInput(planes.reshape(1, {planes.rows / %6, %6, size.height, size.width}));
        const cv::Mat out = net.forward();
        const float* p = out.ptr<float>();
%5    }
}
)",
                cppReading(card.framing), names.join(", "), pathLiteral(path),
                batchSize > 1 ? fill("std::vector<cv::Mat>(%1, load(argv[i])[0])", batchSize.value_or(1))
                              : "load(argv[i])",
                cppAnswer(card), card.framing.exposure.planes());
}

QString pythonForWeights(const ModelCard& card, const QString& path) {
    const QString squashing = card.threshold ? ".sigmoid()" : ".softmax(0)";
    return fill(
        R"(# pip install timm opencv-python%6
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
        pathLiteral(path), timmNetwork(card), pythonReading(card.framing) + timmPasses(card.framing.exposure),
        card.scale
            ? R"(.mul(float(file.metadata()["value_deviation"])).add(float(file.metadata()["value_mean"])))"
            : squashing,
        pythonAnswer(card), pythonPackagesFor(card.framing));
}

} // namespace pupil
