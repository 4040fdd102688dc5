#include "ui/tasks/segment/error_view.h"

#include "core/annotations/boxes.h"
#include "core/annotations/masks.h"
#include "core/tasks/segment/review.h"
#include "ui/canvas/canvas_bar.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {
namespace {

enum class MaskOverlay { Errors, Found, Truth, None };

QList<ShownBox> overlayOf(const ObjectReview& review, qsizetype image, double threshold,
                          MaskOverlay overlay) {
    QList<ShownBox> shown;
    if (overlay == MaskOverlay::Errors) {
        const MaskErrors errors = maskErrorsOf(review, image, threshold);
        for (const auto& [masks, colour] :
             {std::pair(errors.right, colours::green), std::pair(errors.missed, colours::blue),
              std::pair(errors.invented, colours::orange), std::pair(errors.confused, colours::purple)}) {
            for (const Mask& mask : masks) {
                shown.append({.area = boundsOf(mask),
                              .colour = colour,
                              .mask = mask,
                              .opacity = colour == colours::green ? 0.12 : 0.7});
            }
        }
    } else if (overlay != MaskOverlay::None) {
        QList<Box> boxes = overlay == MaskOverlay::Found
                               ? scoringAtLeast(review.images[image].found, threshold)
                               : review.images[image].truth;
        boxes.removeIf([](const Box& box) { return box.label < 0; });
        shown = shownBoxes(Prediction{.objects = boxes}, review.classes);
    }
    return shown;
}

} // namespace

MaskErrorView::MaskErrorView()
    : m_rows(named("worstMasks", new TextTableModel({tr("Image"), tr("Score")}, this))),
      m_table(new Table(m_rows, tr("Images, the worst first"))), m_view(named("maskErrors", new BoxView)),
      m_overlay(named("maskOverlay", new QComboBox)), m_key(hintLabel()) {
    m_table->setFixedWidth(240);
    m_overlay->addItems({tr("Errors"), tr("The model's masks"), tr("The annotation"), tr("The image alone")});
    explain(m_overlay, tr("Overlay"), tr("What is laid over the image."));
    setLayout(stretching(
        1, row({m_table, holder(stretching(1, column({holder(stretching(1, row({m_overlay, m_key}))), m_view,
                                                      canvasBar(*m_view)})))})));
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            &MaskErrorView::showCurrent);
    connect(m_overlay, &QComboBox::currentIndexChanged, this, &MaskErrorView::showCurrent);
}

void MaskErrorView::showReview(const std::shared_ptr<const ObjectReview>& review, double threshold) {
    m_sorter.start(
        [review, threshold](Job& job) {
            return review ? imagesByScore(*review, threshold, job) : decltype(m_images)();
        },
        [this, review, threshold](const QList<std::pair<qsizetype, double>>& images) {
            m_review = review;
            m_threshold = threshold;
            m_images = images;
            m_rows->setRows(images.size(), [review, images](int i) {
                return QStringList{QFileInfo(review->item(images[i].first).name()).fileName(),
                                   percentText(images[i].second)};
            });
            m_table->selectRow(0);
            showCurrent();
        });
}

void MaskErrorView::showCurrent() {
    const qsizetype image = m_images.value(m_table->currentIndex().row(), {-1, 0}).first;
    const auto overlay = MaskOverlay{m_overlay->currentIndex()};
    const QString file = image < 0 ? QString() : m_review->dataset.fileOf(m_review->item(image));
    m_key->setText(overlay == MaskOverlay::Errors
                       ? tr("Green is right, blue missed, orange false, and pink of another class.")
                       : QString());
    m_painter.cancel();
    m_view->setBoxes({});
    if (std::exchange(m_file, file) != file) {
        m_view->load(file, image < 0 ? Exposure() : m_review->dataset.exposure);
    }
    if (image >= 0) {
        m_painter.start([review = m_review, image, threshold = m_threshold,
                         overlay](Job& /*job*/) { return overlayOf(*review, image, threshold, overlay); },
                        [this](const QList<ShownBox>& shown) { m_view->setBoxes(shown); });
    }
}

} // namespace pupil::ui
