//! Experimental tester.
use gi_core::{StateId, Symbol};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use super::knob;
use super::separation::Separation;
use super::table::{Edge, INITIAL, Table};
use super::tree::Tree;

const P: usize = 10;
#[derive(Clone, Copy, Default)]
struct Past { edge: u32, target: u32, mass: f32, moves: u8, loops: u8 }
#[derive(Clone, Copy, Default)]
struct Window { past: [Past; P], at: usize }

struct K { draws: usize, walk: f32, pool: f32, hop: f32, len: f32, bias: f32, maxlen: usize, tour: usize, ins: f32, sepa: f32, infix: f32 }
pub struct Hist { pub word: Vec<Symbol>, pub witness: Vec<Symbol>, pub wait: f32 }
pub struct Tester<'t> {
    table: &'t Table, sep: Separation, n: usize,
    dist: Vec<u8>, far: [f32;256], km: [f32; 16], kl: [f32; 16],
    entry: Vec<f32>, last: Vec<f32>, cum: Vec<f32>, entry_cum: Vec<f32>, last_cum: Vec<f32>,
    left: Vec<f32>,
    pool: &'t [Hist],
    k: K,
    carry: Vec<Symbol>,
}
fn norm(v:&mut [f32]){ let t:f32=v.iter().sum::<f32>().max(1e-20); for x in v {*x/=t} }
fn cumul(v:&[f32])->Vec<f32>{ let mut c=0.0; Vec::from_iter(v.iter().map(|x| {c+=x; c})) }
fn pick(cum:&[f32], rng:&mut ChaCha8Rng)->usize{ let x=rng.random::<f32>()*cum[cum.len()-1]; cum.partition_point(|&c| c<x).min(cum.len()-1) }
impl<'t> Tester<'t> {
    pub fn new(table: &'t Table, tree: &Tree, pool: &'t [Hist]) -> Self {
        let k = table.input_count(); let n = table.state_count();
        let mut dist = vec![255u8; n*n];
        for s in 0..n { let mut q=vec![s]; dist[s*n+s]=0; let mut i=0; while i<q.len(){ let p=q[i]; i+=1; for x in table.row(StateId::from_index(p)){ let c=x.0.index()*n+s; if dist[c]==255 {dist[c]=dist[p*n+s]+1; q.push(x.0.index())} } } }
        let is_sink = |s: StateId| table.row(s).iter().all(|x| x.0 == s);
        let is_loop = |e:Edge| table.target(e)==table.source(e);
        let mut entry = vec![0f32; table.edge_count()]; let mut last = entry.clone(); let mut cum = entry.clone();
        let (sink, ep, lastp, sens, sim, base, ent) = (knob("SINK",0.2), knob("EP",0.5), knob("LP",0.3), knob("SENS",1.0), knob("SIM",2.0), knob("BASE",0.3), knob("ENT",1.0));
        let (sinks, dep) = (knob("SINKS",0.3), knob("SL",1.0));
        for s in table.states() {
            let row = table.row(s);
            let mut w = Vec::from_iter(row.iter().map(|x| 1.0/row.iter().filter(|y| y.0 == x.0).count() as f32));
            norm(&mut w);
            let mut rev = vec![0f32;k]; let mut mv = vec![0f32;k]; let mut tot = 1e-9; let mut tot2 = 1e-9;
            for p in table.states().filter(|&p| p != s) {
                let o = table.row(p);
                let d = row.iter().zip(o).filter(|(x,y)| x.1 != y.1).count() as f32;
                let w = (d.max(1.0)).powf(-sim);
                tot += w; if d > 0.0 { tot2 += w }
                for a in 0..k { if row[a].1 != o[a].1 { rev[a] += w/d } if o[a].0 != p { mv[a] += w } }
            }
            let mut c=0.0;
            for a in 0..k { let e = s.index()*k+a; c += w[a]* if is_sink(row[a].0) {sink} else {1.0}; cum[e]=c;
              entry[e]=(w[a]*k as f32).powf(ep)*(base + mv[a]/tot).powf(ent)*if is_sink(s) {sinks} else {1.0};
              last[e]=(w[a]*k as f32).powf(lastp)*(base + rev[a]/tot2*k as f32).powf(sens)*if is_sink(s) {dep} else {1.0}; }
        }
        norm(&mut entry); norm(&mut last);
        let (he, hl, hw) = (knob("HE",0.5), knob("HL",0.5), knob("HW",0.5));
        let mut e2 = vec![0f32; entry.len()]; let mut l2 = e2.clone();
        for h in pool {
            let w = (h.wait+50.0).powf(hw);
            let t = table.run(INITIAL,h.word.iter().copied()).last().unwrap();
            let u = table.run(table.target(t),h.witness.iter().copied()).last().unwrap_or(t);
            let col = |a:Symbol| table.states().map(move |s| table.edge(s,a));
            for e in col(table.input(t)) { e2[e.index()] += w*entry[e.index()] }
            for e in col(table.input(u)) { l2[e.index()] += w*last[e.index()] }
        }
        norm(&mut e2); norm(&mut l2);
        for e in 0..entry.len() { entry[e]=entry[e]*(1.0-he)+he*e2[e]; last[e]=last[e]*(1.0-hl)+hl*l2[e]; }
        let (fp,kill,kmv,klv)=(knob("FAR",2.0),knob("KILL",0.8),knob("KM",0.5),knob("KL",0.75));
        let far = std::array::from_fn(|d| if d==255 {0.0} else {(1.0+d as f32).powf(-fp)});
        let mut t = Self { table, n, sep: Separation::new(table), dist, far, km: std::array::from_fn(|i| kill*kmv.powi(i as i32)), kl: std::array::from_fn(|i| klv.powi(i as i32)), entry_cum: cumul(&entry), last_cum: cumul(&last), entry, last, cum, left: vec![1.0; table.edge_count().pow(2)], pool, carry: vec![],
          k: K{draws: knob("DRAWS",8.0) as usize, walk: knob("WALK",0.2), pool: knob("POOL",0.15), hop: knob("HOP",0.5), len: knob("LEN",0.8), bias: knob("BIAS",1.0), maxlen: knob("MAXLEN",100.0) as usize, tour: knob("TOUR",16.0) as usize, ins: knob("INS",0.15), sepa: knob("SEPA",0.15), infix: knob("INFIX",0.5)} };
        let mut stack = vec![(super::tree::Node::ROOT, INITIAL, Window::default())];
        while let Some((node,s,w)) = stack.pop() {
            for &(a,c) in tree.children(node) { let mut w=w; let e=table.edge(s,a); t.step::<true>(&mut w,e,s); stack.push((c,table.target(e),w)); }
        }
        t
    }
    fn step<const MARK: bool>(&mut self, w: &mut Window, e: Edge, s: StateId) -> f32 {
        let target = self.table.target(e);
        let is_loop = s == target;
        let row = e.index()*self.table.edge_count();
        let mut g = 0.0;
        for p in &mut w.past {
            if p.mass == 0.0 { continue }
            let d = self.dist[s.index()*self.n + p.target as usize];
            let kill = self.km[(p.moves - d) as usize & 15]*self.kl[p.loops as usize & 15];
            let cell = &mut self.left[row + p.edge as usize];
            g += *cell * kill * p.mass * self.far[d as usize];
            if MARK { *cell *= 1.0 - kill }
            p.loops += is_loop as u8; p.moves += !is_loop as u8;
            if p.edge == e.0 { p.mass = 0.0 }
        }
        w.past[w.at % P] = Past{edge:e.0, target: target.number(), mass: self.entry[e.index()], moves:0, loops:0}; w.at += 1;
        g * self.last[e.index()]
    }
    fn d(&self, a: StateId, b: StateId) -> u8 { self.dist[b.index()*self.n+a.index()] }
    fn go(&self, s: &mut StateId, a: Symbol, word: &mut Vec<Symbol>) { word.push(a); *s = self.table.row(*s)[a.index()].0 }
    fn path(&self, s: &mut StateId, to: StateId, rng: &mut ChaCha8Rng, word: &mut Vec<Symbol>) {
        let k = self.table.input_count();
        loop {
            let row = self.table.row(*s);
            if rng.random::<f32>() < self.k.ins*2.0 { let a = rng.random_range(0..k); if row[a].0 == *s { word.push(Symbol::from_index(a)); continue } }
            if *s == to { return }
            let o = rng.random_range(0..k); let d = self.d(*s,to);
            let a = (o..k).chain(0..o).find(|&a| self.d(row[a].0,to) < d).unwrap();
            self.go(s, Symbol::from_index(a), word);
        }
    }
    fn worth(&self, t: Edge, u: Edge) -> f32 {
        self.left[u.index()*self.table.edge_count()+t.index()] * self.far[self.d(self.table.target(t), self.table.source(u)) as usize]
    }
    fn chunk(&self, at: StateId, w: &Window, rng: &mut ChaCha8Rng, word: &mut Vec<Symbol>) -> bool {
        let table = self.table; word.clear(); let k = table.input_count();
        let mut resets = false; let mut s = at;
        let x = rng.random::<f32>();
        let directed = x >= self.k.walk + self.k.pool + self.k.sepa;
        let hop = w.at == 0 || rng.random::<f32>() < self.k.hop;
        let mut best = (-1.0, Edge(0), Edge(0));
        for _ in 0..if directed {self.k.tour} else {1} {
            let t = if hop { Edge(pick(&self.entry_cum, rng) as u32) } else { Edge(w.past[(w.at-1-rng.random_range(0..w.at.min(3)))%P].edge) };
            // u: near t half of the time
            let mut v;
            let u = if rng.random::<bool>() { v=1.0; Edge(pick(&self.last_cum, rng) as u32) } else { let mut p = if hop {table.target(t)} else {at}; while rng.random::<bool>() { p = table.row(p)[pick(&self.cum[p.index()*k..][..k],rng)].0 } let u=table.edge(p,Symbol::from_index(rng.random_range(0..k))); v=1.0; u };
            v = self.worth(t,u)*self.entry[t.index()]*self.last[u.index()];
            if !hop && self.d(at, table.source(u))==255 { v = 0.0 }
            if v > best.0 { best = (v,t,u) }
        }
        let (_,t,u) = best;
        if hop {
            if self.d(at, table.source(t)) > self.d(INITIAL, table.source(t)).saturating_add(1) { resets = true; s = INITIAL }
            self.path(&mut s, table.source(t), rng, word); self.go(&mut s, table.input(t), word);
        }
        if directed && self.d(s, table.source(u)) != 255 { self.path(&mut s, table.source(u), rng, word); word.push(table.input(u)); return resets }
        let walk = x < self.k.walk;
        while rng.random::<f32>() < if walk {self.k.len} else {self.k.infix} {
            let a = pick(&self.cum[s.index()*k..][..k],rng); self.go(&mut s, Symbol::from_index(a), word);
        }
        let l = word.len();
        if !walk {
          if x < self.k.walk + self.k.pool && !self.pool.is_empty() { word.extend(&self.pool[(rng.random::<f32>().sqrt()*self.pool.len() as f32*0.9999) as usize].witness); }
          else {
            let b = (0..3).map(|_| StateId::from_index(rng.random_range(0..self.n))).max_by_key(|&b| self.sep.distance(s,b)).unwrap();
            self.sep.append(table, [s,b], rng.random_range(0..k), word);
          }
        }
        if word.len()==l { word.push(Symbol::from_index(rng.random_range(0..k))) }
        resets
    }
    pub fn next(&mut self, rng: &mut ChaCha8Rng) -> Vec<Symbol> {
        let table = self.table;
        let mut word = vec![]; let mut w = Window::default(); let mut s = INITIAL;
        let mut best = std::mem::take(&mut self.carry); let mut c = vec![];
        loop {
            for &a in &best { let e=table.edge(s,a); self.step::<true>(&mut w, e, s); s = table.target(e); }
            word.extend(&best);
            if word.len() > self.k.maxlen { return word }
            let mut top = (-1.0, false);
            for _ in 0..self.k.draws {
                let resets = self.chunk(s, &w, rng, &mut c);
                let (mut v, mut p) = if resets {(Window::default(), INITIAL)} else {(w, s)};
                let mut g = 0.0;
                for &a in &c { let e=table.edge(p,a); g += self.step::<false>(&mut v, e, p); p = table.target(e); }
                let r = g / (c.len() as f32 + resets as u8 as f32 + self.k.bias);
                if r > top.0 { top = (r, resets); std::mem::swap(&mut best, &mut c) }
            }
            if top.1 && !word.is_empty() { self.carry = best; return word }
        }
    }
}
