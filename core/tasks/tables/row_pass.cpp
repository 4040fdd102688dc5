#include "core/tasks/tables/row_pass.h"

#include "core/models/row_networks.h"
#include "core/tasks/matrices.h"
#include "core/vectors/matrix.h"

namespace pupil {

cv::Mat outputsOf(RowNetwork& network, const cv::Mat& inputs, std::span<const int> rows, Job& job) {
    constexpr size_t chunk = 1024;
    const at::NoGradGuard noGradients;
    const at::Device device = network.parameters().front().device();
    cv::Mat outputs;
    for (size_t first = 0; first < rows.size(); first += chunk) {
        job.yield();
        const cv::Mat some = gather(inputs, rows.subspan(first, std::min(chunk, rows.size() - first)));
        outputs.push_back(toMatrix(network.forward(asTensor(some).to(device), {})));
    }
    return outputs;
}

Assessment assessRows(const cv::Mat& outputs, const TableCard& card, std::span<const double> truths,
                      std::span<const int> rows, std::span<const int> clusters) {
    const Target& target = card.target;
    Assessment assessment{.evaluation = Evaluation(target.classes),
                          .regression = {.scale = target.scale},
                          .items = {rows.begin(), rows.end()},
                          .measure = card.measure()};
    for (int i = 0; const int row : rows) {
        const std::span<const float> output = rowOf(outputs, i++);
        if (target.isNumber()) {
            assessment.regression.pairs.emplace_back(truths[row], target.numberFor(output[0]));
        } else {
            assessment.evaluation.add({static_cast<int>(truths[row])}, output,
                                      clusters.empty() ? -1 : clusters[row]);
        }
    }
    return assessment;
}

} // namespace pupil
