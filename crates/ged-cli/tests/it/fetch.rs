//! `ged fetch`, against a hub on this machine that serves the real cache's small files.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use crate::{failure, file, ged, ged_on_full_disk, stdout};

const TOKENIZER: &str = "tokenizer.json";

/// How the tokenizer is served.
#[derive(Clone, Copy, PartialEq)]
enum Service {
    Whole,
    CutOff,
    Stalled,
}

struct Hub {
    endpoint: String,
    cache: tempfile::TempDir,
    real: PathBuf,
    snapshot: PathBuf,
    service: Arc<Mutex<Service>>,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Hub {
    /// With a cache that already has the weights, which are too large for a quick test.
    fn start() -> Self {
        let real = PathBuf::from(stdout(ged().args(["fetch", "bart-base"])).trim_end());
        let (cache, listener) =
            (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
        let snapshot =
            cache.path().join(real.strip_prefix(real.ancestors().nth(3).unwrap()).unwrap());
        fs::create_dir_all(&snapshot).unwrap();
        let weights = "model.safetensors";
        std::os::unix::fs::symlink(real.join(weights), snapshot.join(weights)).unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let (service, requests) = (Arc::new(Mutex::new(Service::Whole)), Arc::default());
        let hub = Self { endpoint, cache, real, snapshot, service, requests };
        let (real, service, requests) =
            (hub.real.clone(), hub.service.clone(), hub.requests.clone());
        thread::spawn(move || serve(&listener, &real, &service, &requests));
        hub
    }

    fn client(&self, mut command: Command, arguments: &[&str]) -> Command {
        command.args(arguments).env("HF_HUB_CACHE", self.cache.path()).env_remove("HF_HUB_OFFLINE");
        command
            .env("HF_ENDPOINT", &self.endpoint)
            .env("NO_PROXY", "127.0.0.1")
            .env_remove("HF_TOKEN");
        command
    }

    fn fetch(&self) -> Command {
        self.client(ged(), &["fetch", "bart-base"])
    }

    fn cached(&self) -> Vec<String> {
        let names = fs::read_dir(&self.snapshot).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn assert_whole(&self) {
        assert_eq!(self.cached(), ["config.json", "model.safetensors", TOKENIZER]);
        let [ours, real] =
            [&self.snapshot, &self.real].map(|at| fs::read(at.join(TOKENIZER)).unwrap());
        assert!(ours == real);
    }
}

fn serve(
    listener: &TcpListener,
    real: &Path,
    service: &Mutex<Service>,
    requests: &Mutex<Vec<String>>,
) {
    for mut stream in listener.incoming().map(Result::unwrap) {
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let name = request[0].split(' ').nth(1).unwrap().rsplit('/').next().unwrap();
        requests.lock().unwrap().push(name.into());
        let service = if name == TOKENIZER { *service.lock().unwrap() } else { Service::Whole };
        let body = fs::read(real.join(name)).unwrap();
        let sent = if service == Service::Whole { body.len() } else { body.len() / 2 };
        let _ = write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", body.len());
        let _ = stream.write_all(&body[..sent]);
        if service == Service::Stalled {
            let _ = stream.read(&mut [0]);
        }
    }
}

#[test]
fn processes_that_share_a_cache_download_once_and_then_need_no_network() {
    let hub = Hub::start();
    for child in [(); 3].map(|()| hub.fetch().stdout(Stdio::piped()).spawn().unwrap()) {
        let printed = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        assert_eq!(Path::new(printed.trim_end()), hub.snapshot);
    }
    hub.assert_whole();
    let essay = file(".txt", "Hello.");
    stdout(hub.client(ged(), &["parse"]).arg(&essay));
    assert_eq!(*hub.requests.lock().unwrap(), ["config.json", TOKENIZER]);
}

#[test]
fn a_cut_a_full_disk_and_a_kill_leave_no_half_of_a_file() {
    let hub = Hub::start();
    let message = failure(&mut hub.client(ged_on_full_disk(), &["fetch", "bart-base"]));
    assert!(message.contains(hub.snapshot.to_str().unwrap()), "{message}");
    *hub.service.lock().unwrap() = Service::CutOff;
    assert!(failure(&mut hub.fetch()).contains("cannot download"));
    assert_eq!(hub.cached(), ["config.json", "model.safetensors"]);

    *hub.service.lock().unwrap() = Service::Stalled;
    let mut child = hub.fetch().spawn().unwrap();
    while hub.cached().len() == 2 && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(hub.cached()[0].starts_with(".tmp") && !hub.snapshot.join(TOKENIZER).exists());

    *hub.service.lock().unwrap() = Service::Whole;
    stdout(&mut hub.fetch());
    hub.assert_whole();
}

#[test]
fn a_model_names_its_encoder() {
    let weights = Path::new(env!("CARGO_MANIFEST_DIR")).join("../weights");
    for model in ["parser-english", "detector-paper"] {
        let printed = stdout(ged().arg("fetch").arg(weights.join(model).join("model")));
        assert!(printed.contains("bart-base") && printed.lines().count() == 1, "{printed}");
    }
    assert!(failure(ged().args(["fetch", "bert"])).contains("FacebookAI/roberta-base"));
}
