#include "core/tasks/segment/network.h"

#include "core/device/backend.h"
#include "core/imaging/channels.h"
#include "core/nn/more_layers.h"
#include "core/task/matrices.h"

namespace pupil {
namespace {

constexpr int64_t decoderWidth = 32;

/// As a convolution: what each plane's square adds to the square of each colour of the composite.
at::Tensor compositeShares(int planes) {
    const cv::Mat units = cv::Mat(cv::Mat::eye(planes, planes, CV_32F)).reshape(planes);
    return asTensor(compositeOf(units).reshape(1, planes)).square().t().contiguous().view({3, planes, 1, 1});
}

std::string describeEnlarged(Graph& graph, const std::string& maps, const std::string& shape) {
    return graph.add("Resize", {maps, "", "", shape},
                     {{"mode", "linear"}, {"coordinate_transformation_mode", "half_pixel"}});
}

} // namespace

at::Tensor enlarged(const at::Tensor& maps, QSize size) {
    return at::upsample_bilinear2d(maps.contiguous(), {size.height(), size.width()}, false);
}

SegmentationNetwork::SegmentationNetwork(const SegmenterCard& card)
    : DenseNetwork(card.backbone, {.finest = 4, .deepest = card.deepest, .coarsest = 32}), m_card(card),
      m_narrowing(addToHead("narrowing", normalisedConvolution(pyramidWidth, decoderWidth, 1))) {
    m_detail->add(
        normalisedConvolution(card.framing.exposure.planes(), decoderWidth / (card.stride / 2), 3, 2));
    if (card.stride == 4) {
        m_detail->add(normalisedConvolution(decoderWidth / 2, decoderWidth, 3, 2));
    }
    addToHead("detail", m_detail);
    m_decoder->add(normalisedConvolution(decoderWidth, decoderWidth, 3));
    if (stride() > 4) { // a transformer's patches leave more to be done here
        m_decoder->add(normalisedConvolution(decoderWidth, decoderWidth, 3));
    }
    m_decoder->add(generalConvolution(
        {.in = decoderWidth, .out = card.logits() + (card.hasObjects ? objectOutputs : 0)}));
    addToHead("decoder", m_decoder);
}

at::Tensor SegmentationNetwork::inputOf(const std::vector<cv::Mat>& images) const {
    return stackOf(images, device()).to(at::kFloat).div_(255).permute({0, 3, 1, 2});
}

DenseNetwork::Maps SegmentationNetwork::mapsOf(const at::Tensor& input, const Pass& pass) {
    const auto planes = static_cast<int>(input.size(1));
    Maps maps = DenseNetwork::mapsOf(
        planes > 3 ? at::conv2d(input.square(), sentTo(compositeShares(planes), device())).sqrt() : input,
        pass);
    maps.push_back(input);
    return maps;
}

at::Tensor SegmentationNetwork::outputsOf(const Maps& maps, const Pass& pass) {
    const at::Tensor detail = m_detail->forward(maps.back(), pass);
    const at::Tensor context = m_narrowing->forward(pyramidOf(maps, pass), pass);
    return m_decoder->forward(detail + at::upsample_bilinear2d(context, detail.sizes().slice(2), false),
                              pass);
}

std::string SegmentationNetwork::describeCells(Graph& graph, const std::string& input) const {
    std::string colours = input;
    if (const int planes = m_card.framing.exposure.planes(); planes > 3) {
        colours = graph.add(
            "Sqrt",
            {graph.add("Conv", {graph.add("Mul", {input, input}), constantIn(graph, compositeShares(planes))},
                       {{"kernel_shape", Graph::Numbers{1, 1}}})});
    }
    const std::string detail = m_detail->describe(graph, input);
    const std::string context = describeEnlarged(
        graph, m_narrowing->describe(graph, describePyramid(graph, colours)), graph.add("Shape", {detail}));
    return m_decoder->describe(graph, graph.add("Add", {detail, context}));
}

std::string SegmentationNetwork::describe(Graph& graph, const std::string& input) const {
    const int64_t outputs = m_card.logits() + (m_card.hasObjects ? objectOutputs : 0);
    const std::string cells = describeCells(graph, input);
    return describeEnlarged(graph, cells, graph.wholes({1, outputs, graph.height, graph.width}));
}

} // namespace pupil
