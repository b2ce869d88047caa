//! Whole runtimes in this process, joined by a simulated link on a virtual clock.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::rc::Rc;
use std::time::{Duration, Instant};

use moai_net::{Conditioner, Endpoint, Identity, SECURE_PORT, Transmit};
use moai_script::{NetworkDevice, Options, Runtime, Socket};

const STEP: Duration = Duration::from_nanos(16_666_667);

struct Wires {
    now: Instant,
    link: Conditioner<(SocketAddr, Transmit)>,
    arrived: BTreeMap<SocketAddr, Vec<(SocketAddr, Vec<u8>)>>,
    last_port: u16,
}

/// A device, or one of its sockets.
struct Plug(Rc<RefCell<Wires>>, u16);

fn address(port: u16) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port).into()
}

impl NetworkDevice for Plug {
    fn now(&self) -> Instant {
        self.0.borrow().now
    }

    fn listen(&mut self, _: Option<IpAddr>, port: u16) -> Result<(Box<dyn Socket>, SocketAddr), String> {
        Ok((Box::new(Self(self.0.clone(), port)), address(port)))
    }

    fn dial(&mut self, _: &str, _: u16) -> Box<dyn Socket> {
        let mut wires = self.0.borrow_mut();
        wires.last_port += 1;
        Box::new(Self(self.0.clone(), wires.last_port))
    }

    fn identity(&mut self) -> Result<Identity, String> {
        Ok(Identity::generate())
    }
}

impl Socket for Plug {
    fn poll_lookup(&mut self) -> Option<Result<Vec<SocketAddr>, String>> {
        Some(Ok(vec![address(SECURE_PORT)]))
    }

    fn receive(&mut self, now: Instant, endpoint: &mut dyn Endpoint) {
        let datagrams = self.0.borrow_mut().arrived.remove(&address(self.1)).unwrap_or_default();
        datagrams.into_iter().for_each(|(from, bytes)| endpoint.receive(now, from, &bytes));
    }

    fn transmit(&mut self, now: Instant, endpoint: &mut dyn Endpoint) {
        while let Some(transmit) = endpoint.poll_transmit() {
            self.0.borrow_mut().link.push(now, (address(self.1), transmit));
        }
    }

    fn is_sending(&self) -> bool {
        false
    }
}

/// Runs scripts on a server and its clients until the first client exits, which it must do with status 0. `link` is
/// for each direction.
pub fn play(link: &str, clients: usize, scripts: &[&str]) {
    let now = Instant::now();
    let link = Conditioner::new(now, link.parse().unwrap(), 1);
    let wires = Rc::new(RefCell::new(Wires { now, link, arrived: BTreeMap::new(), last_port: 0 }));
    let start = |index: usize| {
        let options = Options { strict: true, virtual_time: true, seed: Some(index as u64), ..Options::default() };
        let mut runtime = Runtime::new(&options).unwrap();
        runtime.set_network_device(Box::new(Plug(wires.clone(), 0)));
        if index == 0 { runtime.listen() } else { runtime.connect(&"server".parse().unwrap()) }.unwrap();
        if index == 1 {
            runtime.run_code(&format!("t = (function() {} end)()", include_str!("../testing.lua")));
        }
        scripts.iter().for_each(|script| runtime.run_code(script));
        runtime.start();
        runtime
    };
    let mut runtimes: Vec<_> = (0..=clients).map(start).collect();
    for _ in 0..20_000 {
        runtimes.iter_mut().for_each(Runtime::step);
        assert!(!runtimes.iter().any(Runtime::has_failed), "a script has failed");
        if runtimes[1].wants_exit() {
            return assert_eq!(runtimes.swap_remove(1).finish(), 0);
        }
        let wires = &mut *wires.borrow_mut();
        wires.now += STEP;
        while let Some((from, Transmit { to, bytes })) = wires.link.pop(wires.now) {
            wires.arrived.entry(to).or_default().push((from, bytes));
        }
    }
    panic!("the client has not finished");
}
