#include "viewer/platform/canvas.h"

#include <osg/Notify>
#include <osgDB/Registry>
#include <osgViewer/Viewer>
#include <unistd.h>

#include <csignal>
#include <sstream>

#include "base/child_process.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace throng::viewer {
namespace {

using Context = osg::GraphicsContext;

constexpr int sample_count = 4;

volatile std::sig_atomic_t is_interrupted = 0;

std::string gl_string(GLenum name) {
  const GLubyte* text = glGetString(name);
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

std::string display_name() {
  const char* name = secure_getenv("DISPLAY");
  return name == nullptr ? "" : name;
}

}  // namespace

/// A headless X server (Xvfb), which ends when this object or this process does.
class Canvas::VirtualDisplay {
 public:
  /// Returns once the server accepts connections. Throws Failure if it cannot be started.
  explicit VirtualDisplay(Vec2 size) {
    // The server picks a free display number, and writes it to the pipe once it is ready.
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0)
      throw Failure("cannot make a pipe: {}", std::generic_category().message(errno));
    server_ = start_child("Xvfb",
                          {"-displayfd", std::to_string(ends[1]), "-nolisten", "tcp", "-noreset",
                           "-screen", "0", fmt::format("{:.0f}x{:.0f}x24", size.x, size.y)},
                          SIGTERM);
    close(ends[1]);
    std::string line;
    for (char letter = 0; read(ends[0], &letter, 1) == 1 && letter != '\n';) {
      line += letter;
    }
    close(ends[0]);
    number_ = static_cast<int>(parse_number(line).value_or(-1));
    if (number_ >= 0) return;
    wait_for_child(server_, 0);
    throw Failure("there is no display, and Xvfb cannot be started; install the package xvfb");
  }
  VirtualDisplay(const VirtualDisplay&) = delete;
  VirtualDisplay& operator=(const VirtualDisplay&) = delete;
  ~VirtualDisplay() {
    kill(server_, SIGTERM);
    wait_for_child(server_, 0);
  }

  int number() const { return number_; }

 private:
  pid_t server_ = 0;
  int number_ = 0;
};

osg::ref_ptr<Context::Traits> Canvas::traits_of(Vec2 size, bool is_window) const {
  osg::ref_ptr traits = new Context::Traits;
  if (display_) {
    traits->displayNum = display_->number();
  } else {
    traits->readDISPLAY();
  }
  traits->setUndefinedScreenDetailsToDefaultScreen();
  traits->width = static_cast<int>(size.x);
  traits->height = static_cast<int>(size.y);
  traits->pbuffer = !is_window;
  traits->doubleBuffer = traits->windowDecoration = is_window;
  traits->windowName = "Throng";
  traits->stencil = 8;
  if (is_window && !is_software_renderer()) {
    traits->sampleBuffers = 1;
    traits->samples = sample_count;
  }
  return traits;
}

/// Leaves `renderer_` empty if the display cannot be used.
void Canvas::find_renderer() {
  const osg::ref_ptr probe = Context::createGraphicsContext(traits_of({16, 16}, false));
  if (!probe || !probe->realize() || !probe->makeCurrent()) return;
  if (parse_number(gl_string(GL_VERSION).substr(0, 3)) >= 3.3) renderer_ = gl_string(GL_RENDERER);
  probe->releaseContext();
}

Canvas::Canvas(Kind kind, Vec2 size) {
  const bool is_window = kind != Kind::image;
  if (secure_getenv("OSG_NOTIFY_LEVEL") == nullptr) osg::setNotifyLevel(osg::FATAL);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (is_window) std::ignore = std::signal(signal, [](int) { is_interrupted = 1; });
  }
  if (!display_name().empty()) find_renderer();
  if (renderer_.empty() && kind != Kind::window) {
    display_ = std::make_unique<VirtualDisplay>(is_window ? size : Vec2{64, 64});
    find_renderer();
  }
  if (renderer_.empty() && !display_ && display_name().empty())
    throw Failure("there is no display to open a window on; --screenshot FILE.png needs none");
  if (renderer_.empty())
    throw Failure("the display {} cannot be opened, or has no OpenGL 3.3",
                  display_ ? "of Xvfb" : display_name());

  const osg::ref_ptr traits = traits_of(is_window ? size : Vec2{16, 16}, is_window);
  osg::ref_ptr context = Context::createGraphicsContext(traits);
  if (!context && traits->samples > 0) {
    traits->samples = traits->sampleBuffers = 0;
    context = Context::createGraphicsContext(traits);
  }
  if (!context) throw Failure("cannot open a window");

  viewer_ = new osgViewer::Viewer;
  osg::Camera& camera = *viewer_->getCamera();
  camera.setGraphicsContext(context);
  camera.setClearMask(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  camera.setClearColor(colour_of(0x1c2530));
  camera.setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
  camera.setCullingMode(osg::Camera::VIEW_FRUSTUM_SIDES_CULLING);
  if (kind == Kind::image) {
    image_ = new osg::Image;
    image_->allocateImage(static_cast<int>(size.x), static_cast<int>(size.y), 1, GL_RGB,
                          GL_UNSIGNED_BYTE);
    camera.setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
    camera.attach(osg::Camera::COLOR_BUFFER, image_);
    camera.attach(osg::Camera::PACKED_DEPTH_STENCIL_BUFFER, GL_DEPTH24_STENCIL8_EXT);
  } else {
    camera.setDrawBuffer(GL_BACK);
  }
  viewer_->setThreadingModel(osgViewer::Viewer::SingleThreaded);
  viewer_->setReleaseContextAtEndOfFrameHint(false);
  viewer_->setSceneData(root_);
  viewer_->realize();
}

Canvas::~Canvas() = default;

bool Canvas::is_software_renderer() const {
  return std::ranges::any_of(
      std::array{"llvmpipe", "softpipe", "swrast", "software"},
      [&](const char* word) { return fold(renderer_).find(word) != std::string::npos; });
}

Vec2 Canvas::size() const {
  if (image_) return {static_cast<float>(image_->s()), static_cast<float>(image_->t())};
  const Context::Traits& traits = *viewer_->getCamera()->getGraphicsContext()->getTraits();
  return {static_cast<float>(std::max(traits.width, 1)),
          static_cast<float>(std::max(traits.height, 1))};
}

std::optional<std::size_t> Canvas::poll_events(Input& input) {
  auto& window =
      dynamic_cast<osgViewer::GraphicsWindow&>(*viewer_->getCamera()->getGraphicsContext());
  window.checkEvents();
  osgGA::EventQueue::Events events;
  window.getEventQueue()->takeEvents(events);
  for (const osg::ref_ptr<osgGA::Event>& any : events) {
    const osgGA::GUIEventAdapter* event = any->asGUIEventAdapter();
    if (event == nullptr) continue;
    if (event->getEventType() == osgGA::GUIEventAdapter::CLOSE_WINDOW) return std::nullopt;
    input.add(*event);
  }
  return window.valid() && is_interrupted == 0 ? std::optional(events.size()) : std::nullopt;
}

void Canvas::draw(const Camera& camera, std::initializer_list<NodePtr> contents) {
  root_->removeChildren(0, root_->getNumChildren());
  for (const NodePtr& node : contents) {
    root_->addChild(node);
  }
  viewer_->getCamera()->setViewport(0, floor_to_int(size().y - camera.size.y),
                                    floor_to_int(camera.size.x), floor_to_int(camera.size.y));
  viewer_->getCamera()->setViewMatrix(camera.view());
  if (!image_) return render(camera, {});

  // Antialiases by averaging jittered renders, because Mesa does not resolve multisampling.
  constexpr std::array<Vec2, sample_count> shifts{
      {{0.125F, 0.375F}, {0.375F, -0.125F}, {-0.125F, -0.375F}, {-0.375F, 0.125F}}};
  const std::span bytes(image_->data(), image_->getTotalSizeInBytes());
  std::vector<std::uint16_t> sums(bytes.size(), sample_count / 2);
  for (const Vec2 shift : shifts) {
    render(camera, shift);
    std::ranges::transform(sums, bytes, sums.begin(), std::plus());
  }
  std::ranges::transform(sums, bytes.begin(), [](int sum) { return sum / sample_count; });
}

void Canvas::render(const Camera& camera, Vec2 shift) {
  viewer_->getCamera()->setProjectionMatrix(
      camera.projection() *
      osg::Matrixd::translate(2 * shift.x / size().x, 2 * shift.y / size().y, 0));
  viewer_->advance();
  viewer_->renderingTraversals();
}

std::string Canvas::as_png() const {
  osgDB::ReaderWriter* png = osgDB::Registry::instance()->getReaderWriterForExtension("png");
  std::ostringstream bytes;
  if (png == nullptr || !png->writeImage(*image_, bytes).success())
    throw Failure("OpenSceneGraph cannot write PNG");
  return std::move(bytes).str();
}

}  // namespace throng::viewer
