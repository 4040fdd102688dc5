#include "ui/pages/predict/nearest_strip.h"

#include "core/vision/explainer.h"
#include "ui/pages/data/image_grid.h"
#include "ui/pages/label/image_actions.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {

NearestStrip::NearestStrip(DataState& state, ReviewState& review)
    : m_state(review), m_images(named("nearest", new ImageListModel(this))),
      m_grid(named("nearestGrid", new ImageGrid(*m_images))),
      m_find(named("findNearest", new QPushButton(tr("Find them")))) {
    new ImageActions(*m_grid, state);
    m_grid->setTileSide(92);
    m_grid->setFixedHeight(122 + fontMetrics().height());
    m_find->setToolTip(tr("Computes the model's embeddings of the training images, once."));
    setLayout(column({folded(tr("Nearest training images"), holder(column({m_find, m_grid})))}));
    connect(m_find, &QPushButton::clicked, &m_state, &ReviewState::inferTraining);
    connect(&m_state, &ReviewState::changed, this, &NearestStrip::refresh);
    connect(&m_state, &ReviewState::statusChanged, this,
            [this] { m_find->setEnabled(!m_state.inference().isRunning()); });
    hide();
}

void NearestStrip::setVector(const cv::Mat& vector) {
    m_vector = vector;
    refresh();
}

void NearestStrip::refresh() {
    const auto& [dataset, uninferred] = m_state.training();
    setHidden(dataset.items.isEmpty());
    m_find->setVisible(uninferred > 0);
    m_grid->setVisible(uninferred < dataset.count(Split::Train));
    if (m_vector.cols != m_state.outputs().vectors.cols || m_vector.empty() || dataset.items.isEmpty()) {
        m_finder.cancel();
        m_images->show({}, false);
        return;
    }
    m_finder.start(
        [vector = m_vector, outputs = m_state.outputs(), dataset](Job& /*job*/) {
            ImageListModel::Content content{.dataset = dataset};
            for (const auto [item, cosine] : nearestInTraining(vector, outputs, dataset, 12)) {
                content.rows << item;
                content.notes[dataset.items[item].id] = fill(tr("%1% similar"), qRound(100 * cosine));
            }
            return content;
        },
        [this](const ImageListModel::Content& content) { m_images->show(content, true); });
}

} // namespace pupil::ui
