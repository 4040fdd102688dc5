// The vision transformer of Dosovitskiy and others (2020), and DINOv2's form of it (Oquab and others, 2023).

#include "core/nn/architecture.h"
#include "core/nn/more_layers.h"
#include "core/nn/operators.h"

#include <QRegularExpression>

namespace pupil {
namespace {

struct TransformerShape {
    int64_t width;
    int64_t patch;
    int64_t grid; ///< Patches along a side of the images that it was trained on.
    double epsilon = 1e-6;
    bool scalesLayers = false;
};

constexpr int64_t headWidth = 64;
constexpr int transformerDepth = 12;

std::string sliceIn(Graph& graph, const std::string& values, int64_t first, int64_t count) {
    return graph.add("Slice",
                     {values, graph.wholes({first}), graph.wholes({first + count}), graph.wholes({1})});
}

/// From an image to the class token and a token for each patch. Patches that reach over the right and the
/// bottom edge are padded, so that no pixel is lost.
class Tokens : public Layer {
public:
    explicit Tokens(const TransformerShape& shape)
        : m_shape(shape), m_classToken(register_parameter("cls_token", at::zeros({1, 1, shape.width}))),
          m_positions(
              register_parameter("pos_embed", at::zeros({1, 1 + shape.grid * shape.grid, shape.width}))) {
        m_patches->add(
            generalConvolution({.in = 3, .out = shape.width, .kernel = shape.patch, .stride = shape.patch}),
            "proj");
    }

    at::Tensor forward(const at::Tensor& input, const Pass& pass) override {
        const int64_t below = lackingAt(input.size(2));
        const int64_t beside = lackingAt(input.size(3));
        const at::Tensor map = m_patches->forward(
            below + beside > 0 ? at::constant_pad_nd(input, {0, beside, 0, below}) : input, pass);
        const auto make = [&] { return offsetsFor(map.size(2), map.size(3)); };
        const at::Tensor offsets = pass.packed != nullptr
                                       ? pass.packed->formOf(m_positions, {map.size(2), map.size(3)}, make)
                                       : make();
        return at::constant_pad_nd(map.flatten(2).transpose(1, 2), {0, 0, 1, 0}) +
               offsets.to(input.scalar_type());
    }
    void initialise(const at::Generator& random) override { m_positions.normal_(0, 0.02, random); }
    std::string describe(Graph& graph, const std::string& input) const override {
        if (graph.width == 0) {
            return describeForAnySize(graph, input);
        }
        const int64_t below = lackingAt(graph.height);
        const int64_t beside = lackingAt(graph.width);
        const int64_t rows = (graph.height + below) / m_shape.patch;
        const int64_t columns = (graph.width + beside) / m_shape.patch;
        std::string value = below + beside > 0
                                ? graph.add("Pad", {input, graph.wholes({0, 0, 0, 0, 0, 0, below, beside})})
                                : input;
        value = graph.add(
            "Reshape", {m_patches->describe(graph, value), graph.wholes({0, m_shape.width, rows * columns})});
        value = graph.add("Pad",
                          {permutation({0, 2, 1})->describe(graph, value), graph.wholes({0, 1, 0, 0, 0, 0})});
        return graph.add("Add", {value, constantIn(graph, offsetsFor(rows, columns))});
    }

private:
    [[nodiscard]] std::string describeForAnySize(Graph& graph, const std::string& input) const {
        const std::string map = m_patches->describe(graph, input);
        const at::Tensor offsets = offsetsFor(m_shape.grid, m_shape.grid).transpose(1, 2);
        const std::string positions =
            graph.add("Resize",
                      {constantIn(graph, offsets.slice(2, 1).unflatten(2, {m_shape.grid, m_shape.grid})), "",
                       "", graph.add("Shape", {map})},
                      {{"mode", "cubic"}});
        const std::string patches =
            graph.add("Reshape", {graph.add("Add", {map, positions}), graph.wholes({0, 0, -1})});
        return permutation({0, 2, 1})->describe(
            graph, graph.add("Concat", {constantIn(graph, offsets.slice(2, 0, 1)), patches},
                             {{"axis", int64_t{2}}}));
    }

    [[nodiscard]] int64_t lackingAt(int64_t side) const {
        return (m_shape.patch - side % m_shape.patch) % m_shape.patch;
    }

    /// What each token gets added: its position, resized to the input, and for the first the class token.
    [[nodiscard]] at::Tensor offsetsFor(int64_t rows, int64_t columns) const {
        at::Tensor patches = m_positions.slice(1, 1);
        if (rows != m_shape.grid || columns != m_shape.grid) {
            const at::Tensor map = patches.reshape({1, m_shape.grid, m_shape.grid, -1}).permute({0, 3, 1, 2});
            patches = at::upsample_bicubic2d(map, {rows, columns}, /*align_corners=*/false)
                          .flatten(2)
                          .transpose(1, 2);
        }
        return at::cat({m_classToken + m_positions.slice(1, 0, 1), patches}, 1);
    }

    TransformerShape m_shape;
    at::Tensor m_classToken;
    at::Tensor m_positions;
    std::shared_ptr<Sequence> m_patches = register_module("patch_embed", std::make_shared<Sequence>());
};

class Attention : public Layer {
public:
    Attention(int64_t width, bool onlyFirst)
        : m_heads(width / headWidth), m_onlyFirst(onlyFirst),
          m_parts(register_module("qkv", dense(width, 3 * width))),
          m_projection(register_module("proj", dense(width, width))) {}

    at::Tensor forward(const at::Tensor& input, const Pass& pass) override {
        const std::vector<at::Tensor> parts = m_parts->forward(input, pass).chunk(3, 2);
        return m_projection->forward(
            attended(m_onlyFirst ? parts[0].narrow(1, 0, 1) : parts[0], parts[1], parts[2], m_heads), pass);
    }
    std::string describe(Graph& graph, const std::string& input) const override {
        const LayerPointer swap = permutation({0, 2, 1, 3});
        const std::string all = m_parts->describe(graph, input);
        const std::string parts =
            swap->describe(graph, graph.add("Reshape", {all, graph.wholes({0, 0, 3 * m_heads, headWidth})}));
        const std::string queries =
            graph.add("Mul", {sliceIn(graph, parts, 0, m_heads),
                              graph.constant({1}, {1 / std::sqrt(float{headWidth})})});
        const std::string keys =
            permutation({0, 1, 3, 2})->describe(graph, sliceIn(graph, parts, m_heads, m_heads));
        const std::string shares =
            graph.add("Softmax", {graph.add("MatMul", {queries, keys})}, {{"axis", int64_t{3}}});
        const std::string mixed =
            swap->describe(graph, graph.add("MatMul", {shares, sliceIn(graph, parts, 2 * m_heads, m_heads)}));
        const std::string rows = graph.add("Reshape", {mixed, graph.wholes({0, 0, m_heads * headWidth})});
        return m_projection->describe(graph, m_onlyFirst ? sliceIn(graph, rows, 0, 1) : rows);
    }

private:
    int64_t m_heads;
    bool m_onlyFirst;
    LayerPointer m_parts;
    LayerPointer m_projection;
};

/// A learnt factor for each feature, in the transformers that have one.
class LayerScale : public Layer {
public:
    explicit LayerScale(const TransformerShape& shape)
        : m_factors(shape.scalesLayers ? register_parameter("gamma", at::ones({shape.width}))
                                       : at::Tensor()) {}

    at::Tensor forward(const at::Tensor& input, const Pass& /*pass*/) override {
        return m_factors.defined() ? input * castFor(input, m_factors) : input;
    }
    /// The residual plus forward(), in one pass over memory.
    [[nodiscard]] at::Tensor onto(const at::Tensor& residual, const at::Tensor& values) const {
        return m_factors.defined() ? at::addcmul(residual, values, castFor(values, m_factors))
                                   : residual + values;
    }
    std::string describe(Graph& graph, const std::string& input) const override {
        return m_factors.defined() ? graph.add("Mul", {input, constantIn(graph, m_factors)}) : input;
    }

private:
    at::Tensor m_factors;
};

/// Of the last block only the class token is used, so that is all that it gives.
class TransformerBlock : public Layer {
public:
    TransformerBlock(const TransformerShape& shape, bool isLast)
        : m_isLast(isLast), m_norm(register_module("norm1", layerNorm(shape.width, shape.epsilon))),
          m_attention(register_module("attn", std::make_shared<Attention>(shape.width, isLast))),
          m_attentionScale(register_module("ls1", std::make_shared<LayerScale>(shape))),
          m_secondNorm(register_module("norm2", layerNorm(shape.width, shape.epsilon))),
          m_perceptron(register_module("mlp", perceptron(shape.width, 4 * shape.width))),
          m_perceptronScale(register_module("ls2", std::make_shared<LayerScale>(shape))) {}

    at::Tensor forward(const at::Tensor& input, const Pass& pass) override {
        at::Tensor normed = m_norm->forward(input, pass);
        if (m_isLast && pass.tokens != nullptr) {
            normed = *pass.tokens = normed.detach().requires_grad_();
        }
        at::Tensor value = m_attentionScale->onto(m_isLast ? input.narrow(1, 0, 1) : input,
                                                  m_attention->forward(normed, pass));
        value =
            m_perceptronScale->onto(value, m_perceptron->forward(m_secondNorm->forward(value, pass), pass));
        return m_isLast ? value.squeeze(1).to(at::kFloat) : value;
    }
    std::string describe(Graph& graph, const std::string& input) const override {
        const std::string mixed =
            m_attentionScale->describe(graph, m_attention->describe(graph, m_norm->describe(graph, input)));
        const std::string value = graph.add("Add", {m_isLast ? sliceIn(graph, input, 0, 1) : input, mixed});
        const std::string output = graph.add(
            "Add", {value, m_perceptronScale->describe(
                               graph, m_perceptron->describe(graph, m_secondNorm->describe(graph, value)))});
        return m_isLast ? graph.add("Flatten", {output}) : output;
    }

private:
    bool m_isLast;
    LayerPointer m_norm;
    LayerPointer m_attention;
    std::shared_ptr<LayerScale> m_attentionScale;
    LayerPointer m_secondNorm;
    LayerPointer m_perceptron;
    std::shared_ptr<LayerScale> m_perceptronScale;
};

/// From the names of Hugging Face's library, which keeps queries, keys and values separate.
TensorMap fromTransformersLibrary(const TensorMap& given) {
    static const QList<std::pair<QRegularExpression, QString>> renames{
        {QRegularExpression(R"(^(vit|dinov2)\.)"), ""},
        {QRegularExpression(R"(^embeddings\.)"), ""},
        {QRegularExpression("^position_embeddings"), "pos_embed"},
        {QRegularExpression(R"(^patch_embeddings\.projection)"), "patch_embed.proj"},
        {QRegularExpression(R"(^encoder\.layer)"), "blocks"},
        {QRegularExpression("^layernorm"), "norm"},
        {QRegularExpression("^classifier"), "head"},
        {QRegularExpression("layernorm_before"), "norm1"},
        {QRegularExpression("layernorm_after"), "norm2"},
        {QRegularExpression(R"(layer_scale(\d)\.lambda1)"), R"(ls\1.gamma)"},
        {QRegularExpression(R"(attention\.attention)"), "attn"},
        {QRegularExpression(R"(attention\.output\.dense)"), "attn.proj"},
        {QRegularExpression(R"(intermediate\.dense)"), "mlp.fc1"},
        {QRegularExpression(R"(output\.dense)"), "mlp.fc2"}};
    QMap<QString, at::Tensor> renamed;
    for (const auto& [name, tensor] : given) {
        QString own = QString::fromStdString(name);
        for (const auto& [from, to] : renames) {
            own.replace(from, to);
        }
        if (own != u"mask_token" && !own.startsWith(u"pooler.")) {
            renamed[own] = tensor;
        }
    }
    for (const QString& name : renamed.keys().filter(".query.")) {
        const auto take = [&](const char* part) {
            return renamed.take(QString(name).replace("query", part));
        };
        const std::vector parts{take("query"), take("key"), take("value")};
        const auto fits = [&](const at::Tensor& part) {
            return part.defined() && part.dim() > 0 && part.sizes() == parts[0].sizes();
        };
        if (std::ranges::all_of(parts, fits)) {
            renamed[QString(name).replace("query", "qkv")] = at::cat(parts);
        }
    }
    TensorMap tensors;
    for (const auto& [name, tensor] : renamed.asKeyValueRange()) {
        tensors[name.toStdString()] = tensor;
    }
    return tensors;
}

BackboneLayers transformer(const TransformerShape& shape) {
    BackboneLayers layers{.stages = {{"", std::make_shared<Tokens>(shape)}},
                          .features = shape.width,
                          .classifier = "head",
                          .translate = fromTransformersLibrary};
    for (int i = 0; i < transformerDepth; ++i) {
        const bool isLast = i + 1 == transformerDepth;
        const bool givesMap = QList{2, 5, 8, transformerDepth - 2}.contains(i);
        (isLast ? layers.neck : layers.stages)
            .push_back({.name = "blocks." + std::to_string(i),
                        .layer = std::make_shared<TransformerBlock>(shape, isLast),
                        .group = 2 * i / transformerDepth,
                        .stride = givesMap ? static_cast<int>(shape.patch) : 0,
                        .channels = shape.width});
    }
    layers.neck.push_back({.name = "norm", .layer = layerNorm(shape.width, shape.epsilon), .group = 1});
    return layers;
}

} // namespace

std::vector<Backbone> transformers() {
    const Normalisation halves{.mean = {0.5, 0.5, 0.5}, .deviation = {0.5, 0.5, 0.5}};
    return {
        {.key = "vit-small",
         .title = "ViT-Small",
         .timmName = "vit_small_patch16_224",
         .weights = {.repository = "timm/vit_small_patch16_224.augreg_in21k_ft_in1k",
                     .revision = "7e2c55630205e1266030f18370f4c6ed1a514b52",
                     .sha256 = "79c03c635cdfd798a364a9d8c4e5c0b7255b975ea2c9616046d4f77ab01435aa"},
         .licence = "Apache-2.0",
         .parameters = 21'665'664,
         .trainingBytesPerPixel = 1300,
         .cost = 4.6,
         .build = [] { return transformer({.width = 384, .patch = 16, .grid = 14}); },
         .normalisation = halves,
         .patch = 16,
         .rates = {{1e-5, 3e-4}}},
        {.key = "vit-base",
         .title = "ViT-Base",
         .timmName = "vit_base_patch16_224",
         .weights = {.repository = "google/vit-base-patch16-224",
                     .revision = "3f49326eb077187dfe1c2a2bb15fbd74e6ab91e3",
                     .sha256 = "1cea07110a4a47edc51420b2dda6f3b8b58e7256e8f44b4ea6aa9696162ccb5d"},
         .licence = "Apache-2.0",
         .parameters = 85'798'656,
         .trainingBytesPerPixel = 2500,
         .cost = 16,
         .build = [] { return transformer({.width = 768, .patch = 16, .grid = 14, .epsilon = 1e-12}); },
         .normalisation = halves,
         .patch = 16,
         .rates = {{1e-5, 3e-4}}},
        {.key = "dinov2-small",
         .title = "DINOv2-Small",
         .timmName = "vit_small_patch14_dinov2",
         .weights = {.repository = "facebook/dinov2-small",
                     .revision = "ed25f3a31f01632728cabb09d1542f84ab7b0056",
                     .sha256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"},
         .licence = "Apache-2.0",
         .parameters = 22'056'192,
         .trainingBytesPerPixel = 1800,
         .cost = 6,
         .build = [] { return transformer({.width = 384, .patch = 14, .grid = 37, .scalesLayers = true}); },
         .patch = 14,
         .rates = {{1e-6, 1e-4}}}};
}

} // namespace pupil
