#include "ui/predict/nearest_strip.h"

#include "core/insight/probe.h"
#include "ui/data/picture_grid.h"
#include "ui/label/picture_actions.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {

NearestStrip::NearestStrip(Workbench& bench)
    : m_state(bench.review), m_pictures(named("nearest", new PictureModel(this))),
      m_grid(named("nearestGrid", new PictureGrid(*m_pictures))),
      m_study(named("findNearest", new QPushButton(tr("Find them")))) {
    new PictureActions(*m_grid, bench.data);
    m_grid->setTileSide(88);
    m_grid->setFixedHeight(116 + 2 * fontMetrics().height());
    m_study->setToolTip(tr("The model goes through the training pictures once."));
    setLayout(column({holder(row({heading(tr("Nearest training pictures"), 1), m_study, nullptr})), m_grid}));
    connect(m_study, &QPushButton::clicked, &m_state, &ReviewState::studyTraining);
    connect(&m_state, &ReviewState::changed, this, &NearestStrip::refresh);
    connect(&m_state, &ReviewState::statusChanged, this,
            [this] { m_study->setEnabled(!m_state.student().isRunning()); });
    hide();
}

void NearestStrip::setVector(const cv::Mat& vector) {
    m_vector = vector;
    refresh();
}

void NearestStrip::refresh() {
    const auto& [dataset, unstudied] = m_state.training();
    setHidden(dataset.items.isEmpty());
    m_study->setVisible(unstudied > 0);
    m_grid->setVisible(unstudied < dataset.count(Split::Train));
    if (m_vector.cols != m_state.outputs().vectors.cols || m_vector.empty() || dataset.items.isEmpty()) {
        m_finder.cancel();
        m_pictures->show({}, false);
        return;
    }
    m_finder.start(
        [vector = m_vector, outputs = m_state.outputs(), dataset](Job& /*job*/) {
            PictureModel::Content content{.dataset = dataset};
            for (const auto [item, cosine] : nearestInTraining(vector, outputs, dataset, 12)) {
                content.rows << item;
                content.notes[dataset.items[item].id] = fill(tr("%1% alike"), qRound(100 * cosine));
            }
            return content;
        },
        [this](const PictureModel::Content& content) { m_pictures->show(content, true); });
}

} // namespace pupil::ui
