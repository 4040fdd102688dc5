#include "core/tasks/tables/table_task.h"

#include "core/tasks/matrices.h"
#include "core/tasks/tables/row_pass.h"
#include "core/vectors/matrix.h"

namespace pupil {
namespace {

std::shared_ptr<RowNetwork> startingNetwork(const TableCard& card, const cv::Mat& inputs, quint32 seed) {
    const std::shared_ptr<RowNetwork> network = networkFor(card);
    randomiseAll(*network, seed);
    if (card.encoder.numberCount() > 0) {
        const cv::Mat edges = binEdges(inputs.colRange(card.encoder.categoryCount(), inputs.cols), card.bins);
        stateOf(*network).at("edges").copy_(asTensor(edges));
    }
    return network;
}

} // namespace

TableTask::Material TableTask::materialOf(const TableData& data, const TrainingConfig& config,
                                          const Recipe& recipe) {
    std::vector<int> tuning = tuningRows(data, tuningShareOf(config, recipe));
    if (!fillsBatches(std::ssize(data.training) - std::ssize(tuning), config, recipe)) {
        tuning.clear();
    }
    std::vector<int> rows;
    std::ranges::set_difference(data.training, tuning, std::back_inserter(rows));
    const bool balances = config.balance && !data.target.isNumber();
    QHash<double, int> counts;
    for (const int row : balances ? rows : std::vector<int>()) {
        ++counts[data.truths[row]];
    }
    cv::Mat_<float> targets(static_cast<int>(rows.size()), 2);
    for (int i = 0; const int row : rows) {
        targets(i, 0) = static_cast<float>(data.target.scale.standard(data.truths[row]));
        targets(i++, 1) = 1.F / static_cast<float>(counts.value(data.truths[row], 1));
    }
    return {.card = cardFor(data, config),
            .inputs = gather(data.inputs, rows),
            .targets = targets,
            .tuning = tuning};
}

TableTask::Material TableTask::materialIn(const Invitation& invitation) {
    Material material;
    QJsonObject card;
    unpack(invitation.material, card, material.inputs, material.targets);
    material.card = tableCardFromMetadata(card);
    return material;
}

TableTask::TableTask(Material material, const TrainingConfig& config, const Recipe& recipe, Job& job,
                     const EventSink& sink)
    : NetworkTask(config, recipe, job, sink), m_material(std::move(material)),
      m_network(startingNetwork(m_material.card, m_material.inputs, config.seed)),
      m_device(moveToDevice(*m_network)), m_stepper(addStepper(*m_network)), m_order(m_material.inputs.rows) {
    invite([this] { return pack(toMetadata(m_material.card), m_material.inputs, m_material.targets); });
}

TableTask::TableTask(const TablePointer& data, const TrainingConfig& config, const Recipe& recipe, Job& job,
                     const EventSink& sink)
    : TableTask(materialOf(*data, config, recipe), config, recipe, job, sink) {
    m_data = data;
}

TableTask::TableTask(const Invitation& invitation, Job& job)
    : TableTask(materialIn(invitation), invitation.config, invitation.recipe, job, {}) {}

StepResult TableTask::learn(const StepSettings& settings) {
    const std::vector<int> members = m_order.members(config().seed, settings.step, stepsPerEpoch());
    const cv::Mat inputs = gather(m_material.inputs, members);
    const cv::Mat targets = gather(m_material.targets, members);
    const double allWeight = cv::sum(targets.col(1))[0];
    m_stepper.book(Activity::Waiting);
    const double loss = m_stepper.step(settings, inputs.rows, [&](const Rows& rows) {
        const auto own = [&](const cv::Mat& all) {
            return asTensor(all).narrow(0, rows.first, rows.count).to(m_device);
        };
        const auto [outputs, penalty] =
            m_network->forwardWithPenalty(own(inputs), passFor(settings.step, rows));
        const std::vector<at::Tensor> wanted = own(targets).split(1, 1);
        const at::Tensor losses = target().isNumber()
                                      ? (outputs - wanted[0]).square()
                                      : -outputs.log_softmax(1).gather(1, wanted[0].to(at::kLong));
        // The penalty has its gradient, but is no part of the loss that is reported.
        return ((losses * wanted[1]).sum() + (penalty - penalty.detach())) / allWeight;
    });
    return {.loss = loss, .samples = inputs.rows};
}

Metrics TableTask::check(Job& job) {
    if (!m_data) {
        return {};
    }
    const auto metricsOn = [&](const std::vector<int>& rows) {
        return metricsOf(assessRows(outputsOf(*m_network, m_data->inputs, rows, job), m_material.card,
                                    m_data->truths, rows));
    };
    if (!m_material.tuning.empty()) {
        m_tuningMetrics = metricsOn(m_material.tuning);
    }
    return metricsOn(m_data->validation);
}

} // namespace pupil
