#include "ui/pages/evaluate/result_tabs.h"

#include <QEvent>
#include <QWidget>

namespace pupil::ui {
namespace {

class ShowWatch : public QObject {
public:
    ShowWatch(QWidget* widget, std::function<void()> shown) : QObject(widget), m_shown(std::move(shown)) {
        widget->installEventFilter(this);
    }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() == QEvent::Show) {
            m_shown();
        }
        return false;
    }

private:
    std::function<void()> m_shown;
};

} // namespace

void followReview(ReviewState& state, QWidget* tab, const std::function<void(const Review&)>& refresh) {
    const auto update = [&state, tab, refresh] {
        if (tab->isVisible() && state.review() != nullptr) {
            refresh(*state.review());
        }
    };
    QObject::connect(&state, &ReviewState::changed, new ShowWatch(tab, update), update);
}

} // namespace pupil::ui
