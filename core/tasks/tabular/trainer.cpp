#include "core/tasks/tabular/trainer.h"

#include "core/device/backend.h"
#include "core/task/matrices.h"
#include "core/task/model_file.h"
#include "core/task/table_task.h"
#include "core/vectors/matrix.h"

namespace pupil {
namespace {

RowNetwork& randomised(const TableModel& model, const cv::Mat& inputs, quint32 seed) {
    const TableCard& card = model.card();
    randomiseAll(model.network(), seed);
    if (card.encoder.numberCount() > 0) {
        const cv::Mat edges = binEdges(inputs.colRange(card.encoder.categoryCount(), inputs.cols), card.bins);
        stateOf(model.network()).at("edges").copy_(asTensor(edges));
    }
    return model.network();
}

} // namespace

TrainingRows trainingRowsOf(const TableData& data, const TableCard& card, const Plan& plan) {
    std::vector<int> tuning = tuningRows(data, plan.recipe.tuningShare);
    if (!fillsBatches(std::ssize(data.training) - std::ssize(tuning), plan.recipe,
                      plan.settings.machine.workers)) {
        tuning.clear();
    }
    std::vector<int> rows;
    std::ranges::set_difference(data.training, tuning, std::back_inserter(rows));
    const bool balances = card.isBalanced && !data.target.isNumber();
    QHash<double, int> counts;
    for (const int row : balances ? rows : std::vector<int>()) {
        ++counts[data.truths[row]];
    }
    cv::Mat_<float> targets(static_cast<int>(rows.size()), 2);
    for (int i = 0; const int row : rows) {
        targets(i, 0) = static_cast<float>(data.target.scale.standard(data.truths[row]));
        targets(i++, 1) = 1.F / static_cast<float>(counts.value(data.truths[row], 1));
    }
    return {.inputs = gather(data.inputs, rows), .targets = targets, .tuning = tuning};
}

TableTrainer::TableTrainer(std::unique_ptr<TableModel> model, TrainingRows rows, Plan plan, Job& job,
                           EventSink sink)
    : Trainer(std::move(plan), job, std::move(sink)), m_model(std::move(model)), m_rows(std::move(rows)),
      m_device(moveToDevice(randomised(*m_model, m_rows.inputs, settings().training.seed))),
      m_stepper(addStepper(m_model->network())), m_order(m_rows.inputs.rows) {
    setUpWorkers([this] { return pack(m_model->description(), m_rows.inputs, m_rows.targets); });
}

QJsonObject TableTrainer::metadata() const {
    return metadataFor(m_model->task().key(), m_model->description());
}

StepResult TableTrainer::learn(const StepSettings& next) {
    const std::vector<int> members = m_order.members(settings().training.seed, next.step, stepsPerEpoch());
    const cv::Mat inputs = gather(m_rows.inputs, members);
    const cv::Mat targets = gather(m_rows.targets, members);
    const double allWeight = cv::sum(targets.col(1))[0];
    m_stepper.book(Activity::Waiting);
    const double loss = m_stepper.step(next, inputs.rows, [&](const Rows& rows) {
        const auto own = [&](const cv::Mat& all) {
            return sentTo(asTensor(all).narrow(0, rows.first, rows.count), m_device);
        };
        const auto [outputs, penalty] =
            m_model->network().forwardWithPenalty(own(inputs), passFor(next.step, rows));
        const std::vector<at::Tensor> wanted = own(targets).split(1, 1);
        const at::Tensor losses = target().isNumber()
                                      ? (outputs - wanted[0]).square()
                                      : -outputs.log_softmax(1).gather(1, wanted[0].to(at::kLong));
        // The penalty has its gradient, but is no part of the loss that is reported.
        return ((losses * wanted[1]).sum() + (penalty - penalty.detach())) / allWeight;
    });
    return {.loss = loss, .samples = inputs.rows};
}

Metrics TableTrainer::check(Job& job) {
    if (!isFirst()) {
        return {};
    }
    const TableData& table = *tableOf(*plan().data);
    const auto metricsOn = [&](const std::vector<int>& rows) {
        return metricsOf(assessRows(m_model->uncheckedOutputs(table.inputs, rows, job), m_model->card(),
                                    table.truths, rows));
    };
    if (!m_rows.tuning.empty()) {
        m_tuningMetrics = metricsOn(m_rows.tuning);
    }
    return metricsOn(table.validation);
}

} // namespace pupil
