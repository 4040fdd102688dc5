#include "core/models/architecture.h"
#include "core/models/resnet.h"

namespace pupil {

std::span<const Backbone> backbones() {
    static const auto all = std::to_array<Backbone>({
        {"resnet18",
         "ResNet-18",
         {"timm/resnet18.a1_in1k", "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612"},
         450,
         [] { return resNet(ResidualBlock::Basic, {2, 2, 2, 2}); }},
        {"resnet34",
         "ResNet-34",
         {"timm/resnet34.a1_in1k"},
         650,
         [] { return resNet(ResidualBlock::Basic, {3, 4, 6, 3}); }},
        {"resnet50",
         "ResNet-50",
         {"timm/resnet50.a1_in1k", "773525d5821de224f8f30c33377b7a795d7863e08522698200d3217d3f2a41bb"},
         1700,
         [] { return resNet(ResidualBlock::Bottleneck, {3, 4, 6, 3}); }},
    });
    return all;
}

const Backbone& backboneNamed(const QString& key) {
    QStringList keys;
    for (const Backbone& backbone : backbones()) {
        if (key.compare(backbone.key, Qt::CaseInsensitive) == 0) {
            return backbone;
        }
        keys << backbone.key;
    }
    throw Error(fill(tr("\"%1\" is not a known model."), key), fill(tr("Choose from %1."), keys.join(", ")));
}

} // namespace pupil
